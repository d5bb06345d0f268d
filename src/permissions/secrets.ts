import { relative } from 'node:path';
import { isWithin } from '../core/paths.js';
import { isSecretFile } from '../core/secret-files.js';
import { oneLine } from '../core/text.js';
import type { Decision, Policy } from './policy.js';

const MOST_NAMED = 3;

/** In `yolo` a secret may go to a model on this machine, and no further. */
export function guardsSecrets({ mode, remoteHost }: Policy): boolean {
  return mode !== 'yolo' || remoteHost !== undefined;
}

/** Whether an absolute path needs a yes to be read. Both a link's name and its target's count. */
export function isGuardedSecret(path: string, { allow, disk }: Policy): boolean {
  const real = disk.realPath(path);
  return [path, real].some(isSecretFile) && disk.kindOf(real) !== 'folder' && !allow.find('read', path, real);
}

/** Adds the question about some secret files to what would otherwise be decided. */
export function askingForSecrets(decision: Decision, secrets: string[], { places, remoteHost }: Policy): Decision {
  if (secrets.length === 0 || decision.verdict === 'deny') return decision;
  const shown = (path: string) => oneLine(isWithin(places.project, path) ? relative(places.project, path) : path);
  const names = [...new Set(secrets.map(shown))];
  const list = names.slice(0, MOST_NAMED).join(', ') + (names.length > MOST_NAMED ? ' and more' : '');
  const reason = `It can show ${remoteHost ? `the model at ${remoteHost}` : 'the model'} the secrets in ${list}.`;
  const grants = names.map((name) => `reading ${name}`);
  const rule = `the allow rule read(${names[0]})`;
  if (decision.verdict === 'allow') return { verdict: 'ask', reason, grants, allowedBy: rule };
  return {
    verdict: 'ask',
    reason: `${reason} ${decision.reason}`,
    grants: decision.grants?.concat(grants),
    allowedBy: decision.allowedBy && `${decision.allowedBy} with ${rule}`,
  };
}
