/** The replies that cannot be used as they are: what the user is told of each, and what the model is. */
export const SLIPS = {
  'bad-call': {
    problem: 'its tool call could not be read',
    note: 'Your tool call was malformed, and was not run. Send it again, complete and well formed. If it was long, make a smaller change.',
  },
  'cut-off': {
    problem: 'its reply was cut off at the length limit',
    note: 'Your reply was cut off at the length limit, and no call in it was run. Go on from there, in smaller pieces.',
  },
  empty: {
    problem: 'its reply was empty',
    note: 'Your reply was empty. Call a tool, or give your final answer.',
  },
  repeats: {
    problem: 'it kept repeating itself',
    note: 'You kept repeating yourself, so I stopped you. Take one concrete step now: call a tool, or give your final answer.',
  },
  overthinks: {
    problem: 'it reasoned past its budget',
    note: 'You reasoned for too long, so I stopped you. Take one concrete step now: call a tool, or give your final answer.',
  },
} as const;

export type Slip = keyof typeof SLIPS;

/** How many unusable replies in a row get another try. */
export const MAX_SLIPS = 3;
