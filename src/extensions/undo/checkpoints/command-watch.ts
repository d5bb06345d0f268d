import { systemDisk } from '../../../workspace/disk.js';
import { type CommandRun, withDoubts } from './attribution.js';
import { isAtOrUnder } from './change.js';
import { compareTrees } from './differences.js';
import type { Forecast } from './forecast.js';
import type { Snapshots } from './snapshots.js';
import type { CallRecord, Findings } from './step.js';
import type { Store } from './store.js';
import type { Tree } from './tree.js';

export type CommandRecord = Extract<CallRecord, { type: 'command' }>;

export async function forecastOf(command: string, { options: { project, home } }: Store): Promise<Forecast> {
  const { forecast } = await import('./forecast.js');
  return forecast(command, { places: { project, home }, disk: systemDisk });
}

/** Works out what a command did from the trees around it. `before` is absent where the project gets no snapshots. */
export async function findChanges(
  store: Store,
  snapshots: Snapshots,
  before: Tree | undefined,
  run: CommandRun & Pick<CommandRecord, 'named'>,
): Promise<Findings & { paths: string[] }> {
  const { paths: named = [], tree = [] } = run.named ?? {};
  const baseline = new Map(tree);
  const [was, is] = before ? [before, await snapshots.takeAfter(before)] : [new Map(), new Map()];
  const namedAfter = await snapshots.takeNamed(named, { baseline });
  const differences = compareTrees(overlaid(was, baseline, named), overlaid(is, namedAfter, named), store.blobs);
  const { uncovered, paths } = differences;
  return {
    changes: withDoubts(differences, run, store.options),
    uncovered,
    paths: paths.map((path) => path.toWellFormed()),
  };
}

/** The project's tree with the named paths taken from their own, and the closed folders on the way to them left out. */
function overlaid(tree: Tree, own: Tree, named: string[]): Tree {
  if (named.length === 0) return tree;
  const isReplaced = ([path, { closed }]: [string, { closed?: true }]) =>
    named.some((one) => isAtOrUnder(one, path) || (closed && isAtOrUnder(path, one)));
  return new Map([...[...tree].filter((entry) => !isReplaced(entry)), ...own]);
}
