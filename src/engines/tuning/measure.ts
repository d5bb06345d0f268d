import { randomUUID } from 'node:crypto';
import { UserError } from '../../core/errors.js';
import type { Model } from '../../core/model.js';

/** Seconds for each kind of work in one step of an agent. */
export type StepTime = Record<keyof typeof STEP_TOKENS, number>;

/** A step of this shape stands for a session: tokens copied with a change, written new, and read. */
export const STEP_TOKENS = { rewrite: 300, write: 300, read: 1500 };
/** A win must also be worth a change of settings. */
const LEAST_GAIN = 0.03;
const READ_SECONDS = 4;
const MOST_READ_TOKENS = 6000;
/** Its usual tokens, and the most that it can take. */
const LINE = { tokens: 12, bytes: 32 };

const FILE = `import csv


def load_orders(path):
    with open(path, newline="") as source:
        return [row for row in csv.DictReader(source) if row["status"] != "cancelled"]


def total_by_customer(orders):
    totals = {}
    for order in orders:
        amount = int(order["quantity"]) * float(order["unit_price"])
        totals[order["customer"]] = totals.get(order["customer"], 0) + amount
    return totals


def best_customers(totals, limit=5):
    ranked = sorted(totals.items(), key=lambda item: item[1], reverse=True)
    return [name for name, _ in ranked[:limit]]


def print_report(path):
    totals = total_by_customer(load_orders(path))
    for name in best_customers(totals):
        print(f"{name:<20} {totals[name]:>10.2f}")
`;
const REWRITE = `\`\`\`python\n${FILE}\`\`\`\n\nChange the default limit to 10. Reply with the whole file, and nothing else.`;
const WRITE = 'Write a JavaScript class for a queue of jobs with priorities and retries. Reply with the code alone.';

/** Times the three kinds of work once. The first word of each prompt is new, so no cache helps. */
export async function timeStep(model: Model, signal: AbortSignal): Promise<StepTime> {
  const rewrite = await time(model, REWRITE, 200, signal);
  const write = await time(model, WRITE, 80, signal);
  const tokens = Math.min(READ_SECONDS / rewrite.readSeconds, MOST_READ_TOKENS);
  const length = Math.min(tokens / LINE.tokens, model.window / LINE.bytes);
  const lines = Array.from({ length }, (_, n) => `total += price(item${n}) * ${n % 7};`);
  const read = await time(model, lines.join('\n'), 1, signal);
  return {
    rewrite: rewrite.writeSeconds * STEP_TOKENS.rewrite,
    write: write.writeSeconds * STEP_TOKENS.write,
    read: read.readSeconds * STEP_TOKENS.read,
  };
}

/** Seconds for one token read, and for one written. */
async function time(model: Model, content: string, maxTokens: number, signal: AbortSignal) {
  const system = `${randomUUID().slice(0, 4)}. You write code.`;
  const request = { system, messages: [{ role: 'user' as const, content }], tools: [], think: false, maxTokens };
  for await (const chunk of model.chat(request, signal)) {
    if (chunk.type !== 'end' || !chunk.usage.readMs) continue;
    const { inputTokens, outputTokens, readMs, writeMs } = chunk.usage;
    return { readSeconds: readMs / 1000 / inputTokens, writeSeconds: writeMs / 1000 / outputTokens };
  }
  throw new UserError('The server gives no timings, so there is nothing to compare.');
}

export const totalOf = ({ rewrite, write, read }: StepTime): number => rewrite + write + read;

/** Beyond noise: its slowest round is clearly quicker than the other's quickest. */
export function wins(rounds: StepTime[], other: StepTime[]): boolean {
  return rounds.length > 1 && Math.max(...rounds.map(totalOf)) < Math.min(...other.map(totalOf)) * (1 - LEAST_GAIN);
}
