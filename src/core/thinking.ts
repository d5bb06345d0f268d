export const EFFORTS = ['low', 'medium', 'high'] as const;

/** Whether a model reasons, and how much. `true` leaves the effort to the model's default. */
export type Think = boolean | (typeof EFFORTS)[number];

/** Ends reasoning that is cut short. After a bare cut a model answers worse than with no reasoning at all. */
export const CLOSING_SENTENCE = '\n\nI have thought enough, and will act on this now.';

const BUDGETS = { low: 512, medium: 2048, high: 16_384, true: 8192, false: 8192 };

/** The tokens that one reply may reason for. */
export function thinkingBudget(think: Think, window: number): number {
  return Math.floor(Math.min(BUDGETS[`${think}`], window / (think === 'high' ? 3 : 4)));
}
