import { oneLine } from '../../core/text.js';
import { argumentsOf, type Command, pathFrom, programOf } from '../../shell/command.js';
import { operandsOf } from '../../shell/options.js';
import { type Line, parseLine } from '../../shell/parse.js';
import { changedSettings, writtenFiles } from '../../shell/written-files.js';
import { isInProject, isScratch, protectedPlace } from '../places.js';
import { ALLOW, type Asking, type Decision, deniedBy, PLANNING, type Policy, TRUST } from '../policy.js';
import { compileRules } from '../rules.js';
import { askingForSecrets, guardsSecrets } from '../secrets.js';
import { dangerOf } from './dangerous.js';
import { denialOf } from './denied.js';
import { lineGrant } from './grants.js';
import { needOf } from './needs.js';
import { secretsRead } from './secrets-read.js';

const UNTRUSTED = "It can run this project's code, and the project is not trusted yet.";

export function decideShell(source: string, policy: Policy): Decision {
  const rule = policy.deny.find('bash', source.trim());
  if (rule) return deniedBy(rule);
  const line = parseLine(source, policy);
  const denial = firstOf(line.commands, (command) => denialOf(command, policy));
  if (denial) return denial;
  const isGuarded = guardsSecrets(policy) && !policy.allow.texts.includes(`bash(${source.trim()})`);
  const secrets = isGuarded ? line.commands.flatMap((command) => secretsRead(command, policy)) : [];
  return askingForSecrets(decideLine(source, line, policy), secrets, policy);
}

function decideLine(source: string, line: Line, policy: Policy): Decision {
  const hazard = firstOf(line.commands, (command) => hazardOf(command, line, policy));
  if (policy.mode === 'plan') return hazard || line.fault ? PLANNING : decidePlanning(source, line, policy);
  if (hazard) return hazard;
  if (line.fault) return { verdict: 'ask', reason: `lcode cannot read this line: ${oneLine(line.fault)}.` };

  const { mode, sandboxed, allow } = policy;
  if (mode === 'yolo' || (mode === 'auto-edit' && sandboxed)) return ALLOW;
  if (['bash', 'bash(*)', `bash(${source.trim()})`].some((text) => allow.texts.includes(text))) return ALLOW;

  const grants = grantsNeeded(source, line, policy);
  if (grants.length === 0) return ALLOW;
  if (grants.every((grant) => grant === TRUST))
    return { verdict: 'ask', reason: UNTRUSTED, grants, allowedBy: '--trust' };
  const reason = line.opaque
    ? 'It has variables, substitutions, loops or background jobs, which lcode cannot check.'
    : 'It may do more than read inside the project.';
  return { verdict: 'ask', reason, grants, allowedBy: sandboxed ? '--auto-edit' : '--yolo' };
}

/** Only what reads may run, whatever else the user allows or trusts. Even git can need the trust for that. */
function decidePlanning(source: string, line: Line, policy: Policy): Decision {
  const grants = grantsNeeded(source, line, { ...policy, allow: compileRules([], policy), testCommand: undefined });
  if (grants.length === 0) return ALLOW;
  return grants.every((grant) => grant === TRUST)
    ? { verdict: 'ask', reason: UNTRUSTED, grants, allowedBy: '--trust' }
    : PLANNING;
}

function grantsNeeded(source: string, line: Line, policy: Policy): string[] {
  if (source.trim() === policy.testCommand) return policy.trusted ? [] : [TRUST];
  if (line.opaque) return [lineGrant(source)];
  const commands = line.commands.filter((command) => !command.wrapped);
  const needs = commands.map((command) => needOf(command, policy));
  const grants = [...new Set(needs.filter((need) => need !== undefined))];
  // What a command is fed is part of what it does: a yes to `echo 1 | python3` is no yes to `python3`.
  const fed = commands.some(
    ({ piped, input, reads, writes }, index) =>
      input !== undefined || reads.length + writes.length > 0 || (piped && needs[index]),
  );
  return fed && grants.some((grant) => grant !== TRUST) ? [lineGrant(source)] : grants;
}

/** What asks in every mode, with no "always". */
function hazardOf(command: Command, line: Line, policy: Policy): Asking | undefined {
  const { disk } = policy;
  const danger = dangerOf(command, line.commands, disk);
  if (danger) return { verdict: 'ask', reason: danger };

  const written = writtenFiles(command, disk);
  // A link to a protected file lets the rest of the line write to it.
  const linked = programOf(command) === 'ln' ? operandsOf(argumentsOf(command)) : [];
  const reached = [...written, ...linked.map((path) => pathFrom(command.folder, path))];
  const matters = (path: string) => isInProject(path, policy) || !isScratch(path, policy);
  const place =
    changedSettings(command) ??
    firstOf(reached, (path) => (matters(disk.realPath(path)) ? protectedPlace(path, policy) : undefined));
  if (place) return { verdict: 'ask', reason: `It changes ${place}, which can run programs or grant rights.` };

  const targets = written.map((path) => disk.realPath(path));
  const device = targets.find((path) => /^\/dev\/(?!shm\/)/.test(path));
  if (device) return { verdict: 'ask', reason: `It writes to the device ${oneLine(device)}.` };
  const outside = targets.find((path) => !isInProject(path, policy) && !isScratch(path, policy));
  if (!outside) return undefined;
  return { verdict: 'ask', reason: `It changes ${oneLine(outside)}, outside the project.`, allowedBy: '--add-dir' };
}

function firstOf<Item, Found>(items: Item[], look: (item: Item) => Found | undefined): Found | undefined {
  for (const item of items) {
    const found = look(item);
    if (found) return found;
  }
  return undefined;
}
