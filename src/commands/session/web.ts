import { messageOf } from '../../core/errors.js';
import { webFetchTool } from '../../web/fetch-tool.js';
import { searchService } from '../../web/search-services.js';
import { webSearchTool } from '../../web/search-tool.js';
import type { Feature, FeatureContext } from './feature.js';

export function openWeb({ config: { settings, env }, interactive, emit }: FeatureContext): Feature {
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
    emit({ type: 'notice', level: 'warning', text: `Web search is off: ${messageOf(error)}` });
  }
  return { tools: () => tools };
}
