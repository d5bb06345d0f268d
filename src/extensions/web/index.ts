import { messageOf } from '../../core/errors.js';
import { warning } from '../../core/events.js';
import type { Extension } from '../../core/extension.js';
import type { ExtensionContext } from '../../session/context.js';
import { webFetchTool } from './fetch-tool.js';
import { searchService } from './search-services.js';
import { webSearchTool } from './search-tool.js';

export function web({ config: { settings, env }, interactive, emit }: ExtensionContext): Extension {
  const runsUnasked =
    settings.web === 'allow' ||
    settings.permission_mode === 'yolo' ||
    settings.allow.some((rule) => rule.startsWith('web'));
  if (settings.web === 'off' || settings.deny.includes('web') || !(interactive || runsUnasked)) return {};

  const tools = [webFetchTool()];
  const service = settings.web_search ?? (settings.web_search_url ? 'searxng' : undefined);
  try {
    if (service) tools.push(webSearchTool(searchService(service, settings.web_search_url, env)));
  } catch (error) {
    emit(warning(`Web search is off: ${messageOf(error)}`));
  }
  return { tools: () => tools };
}
