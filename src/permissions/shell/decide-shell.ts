import { ALLOW, type Decision, deniedBy, type Policy } from '../policy.js';

export function decideShell(line: string, policy: Policy): Decision {
  const rule = policy.deny.find('bash', line);
  if (rule) return deniedBy(rule);
  return policy.mode === 'yolo' ? ALLOW : { verdict: 'ask', reason: 'It runs a command.', allowedBy: '--yolo' };
}
