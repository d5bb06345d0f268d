import cliTruncate from 'cli-truncate';
import stringWidth from 'string-width';
import type { Mode } from '../../core/permission.js';
import type { SessionStatus } from '../../core/session.js';
import { formatWindow, oneLine } from '../../core/text.js';
import { clip, flow } from './lines.js';
import { DOT, style } from './style.js';

export interface Status extends Partial<SessionStatus> {
  mode: Mode;
  folder: string;
}

const GAUGE_CELLS = 8;
const MIN_FOLDER_COLUMNS = 12;
const MODE_STYLES = {
  'read-only': style.cyan,
  plan: style.cyan,
  ask: style.dim,
  'auto-edit': style.green,
  yolo: style.bold.red,
};

export function drawStatusBar(status: Status, width: number): string[] {
  const { model, window, usedTokens = 0, tokensPerSecond, mode, sandbox, remoteHost } = status;
  const lines = flow(
    [
      model && style.dim(clip(oneLine(model), width)),
      window !== undefined && gauge(usedTokens, window),
      !!tokensPerSecond && style.dim(`${Math.round(tokensPerSecond)} tok/s`),
      MODE_STYLES[mode](mode),
      sandbox && style.dim(`sandbox: ${sandbox}`),
      remoteHost && style.yellow(`code is sent to ${oneLine(remoteHost)}`),
    ],
    width,
  );
  const last = lines.pop() ?? '';
  const room = width - stringWidth(last) - DOT.length;
  const folder = (columns: number): string => cliTruncate(oneLine(status.folder, 4096), columns, { position: 'start' });
  if (room < MIN_FOLDER_COLUMNS) return [...lines, last, style.dim(folder(width))];
  return [...lines, last + style.dim(DOT + folder(room))];
}

function gauge(used: number, window: number): string {
  const share = Math.min(1, used / window);
  const filled = Math.ceil(share * GAUGE_CELLS);
  const paint = share < 0.7 ? style.cyan : style.yellow;
  const rest = `${'▱'.repeat(GAUGE_CELLS - filled)} ${Math.round(share * 100)}% of ${formatWindow(window)}`;
  return paint('▰'.repeat(filled)) + style.dim(rest);
}
