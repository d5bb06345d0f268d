import type { RawCall, Usage } from './model.js';

/** One whole reply of the model. */
export interface Reply {
  text: string;
  thinking: string;
  calls: RawCall[];
  cutOff: boolean;
  usage: Usage;
  providerState?: unknown;
}

const ONE_STEP = 'Take one concrete step now: call a tool, or give your final answer.';

/** What the user is told of each kind, and what the model is. */
const KINDS = {
  'bad-call': [
    'its tool call could not be read',
    'Your tool call was malformed, and was not run. Send it again, complete and well formed. If it was long, make a smaller change.',
  ],
  'cut-off': [
    'its reply was cut off at the length limit',
    'Your reply was cut off at the length limit, and no call in it was run. Go on from there, in smaller pieces.',
  ],
  empty: ['its reply was empty', 'Your reply was empty. Call a tool, or give your final answer.'],
  repeats: ['it kept repeating itself', `You kept repeating yourself, so I stopped you. ${ONE_STEP}`],
  overthinks: ['it reasoned past its budget', `You have reasoned enough. ${ONE_STEP}`],
  hurried: ['you want the answer now', `The user wants you to stop reasoning. ${ONE_STEP}`],
} as const;

/** A reply that cannot be used as it is. Only `kept` enters the conversation, and the model is asked again. */
export class MalformedReply extends Error {
  readonly note: string;

  constructor(
    readonly kind: keyof typeof KINDS,
    readonly kept: { text?: string; thinking?: string } = {},
  ) {
    super(KINDS[kind][0]);
    this.note = KINDS[kind][1];
  }

  get endsThinking(): boolean {
    return this.kind === 'overthinks' || this.kind === 'hurried';
  }
}
