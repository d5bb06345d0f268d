import { resolve } from 'node:path';
import type { Effect, McpEffect, ReadEffect, WebEffect, WriteEffect } from '../core/effect.js';
import { isSecretFile } from '../core/secret-files.js';
import { protectedPlace } from './places.js';
import { ALLOW, type Decision, deniedBy, PLANNING, type Policy } from './policy.js';
import { askingForSecrets, guardsSecrets, isGuardedSecret } from './secrets.js';

const READ_ONLY: Decision = {
  verdict: 'deny',
  reason: 'This session is read-only. Read what you need, and describe the change in your answer.',
};

/** Allow, ask or deny. A deny rule wins over everything, and then whatever always asks. */
export async function decide(effect: Effect, policy: Policy): Promise<Decision> {
  if (effect.kind === 'read') return decideRead(effect, policy);
  if (effect.kind === 'web') return decideWeb(effect, policy);
  if (policy.mode === 'read-only') return READ_ONLY;
  if (policy.mode === 'plan' && effect.kind !== 'shell') return PLANNING;
  if (effect.kind === 'write') return decideWrite(effect, policy);
  if (effect.kind === 'mcp')
    return askingForSecrets(decideMcp(effect, policy), secretArguments(effect, policy), policy);
  const { decideShell } = await import('./shell/decide-shell.js');
  return decideShell(effect.command, policy);
}

function decideRead({ realPath, namedPath = realPath, nameOnly }: ReadEffect, policy: Policy): Decision {
  if (!realPath || !namedPath) return ALLOW;
  const rule = policy.deny.find('read', realPath);
  if (rule) return deniedBy(rule);
  return askingForSecrets(ALLOW, nameOnly ? [] : secretsAmong([namedPath, realPath], policy).slice(0, 1), policy);
}

function secretsAmong(paths: string[], policy: Policy): string[] {
  return guardsSecrets(policy) ? paths.filter((path) => isGuardedSecret(path, policy)) : [];
}

/** Any argument of an outside tool may be a file for it to read. */
function secretArguments({ arguments: args }: McpEffect, policy: Policy): string[] {
  const texts = Object.values(args)
    .flat()
    .filter((value) => typeof value === 'string');
  const paths = texts.filter(isSecretFile).map((text) => resolve(policy.places.project, text));
  return secretsAmong(paths.filter(policy.disk.kindOf), policy);
}

function decideWrite({ path, realPath }: WriteEffect, policy: Policy): Decision {
  const named = resolve(policy.places.project, path);
  const rule = policy.deny.find('write', realPath, named);
  if (rule) return deniedBy(rule);
  const place = protectedPlace(realPath, policy) ?? protectedPlace(named, policy);
  if (place) return { verdict: 'ask', reason: `It changes ${place}, which can run programs or grant rights.` };
  if (policy.mode !== 'ask' || policy.allow.find('write', realPath)) return ALLOW;
  return { verdict: 'ask', reason: 'It changes a file.', grants: ['file changes'], allowedBy: '--auto-edit' };
}

function decideWeb({ host, privateAddress }: WebEffect, { mode, web, allow, deny }: Policy): Decision {
  if (web === 'off') return { verdict: 'deny', reason: 'The web is switched off. Go on without it.' };
  const rule = deny.find('web', host, host.replace(/:\d+$/, ''));
  if (rule) return deniedBy(rule);
  if (privateAddress) return { verdict: 'ask', reason: `It reaches a private address, ${privateAddress}.` };
  if (mode === 'yolo' || web === 'allow' || allow.find('web', host)) return ALLOW;
  return {
    verdict: 'ask',
    reason: `It sends a request to ${host}.`,
    grants: [`requests to ${host}`],
    allowedBy: mode === 'read-only' ? 'the setting web = "allow"' : '--yolo or the setting web = "allow"',
  };
}

function decideMcp({ server, tool }: McpEffect, { mode, allow, deny }: Policy): Decision {
  const name = `${server}/${tool}`;
  const rule = deny.find('mcp', server, name);
  if (rule) return deniedBy(rule);
  if (mode === 'yolo' || allow.find('mcp', server, name)) return ALLOW;
  return {
    verdict: 'ask',
    reason: `It calls the MCP server ${server}.`,
    grants: [`the tool ${tool} of ${server}`],
    allowedBy: `--yolo or the allow rule mcp(${name})`,
  };
}
