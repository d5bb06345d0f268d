import { join } from 'node:path';
import type { Config } from '../config/load.js';

export const userServersPath = ({ paths }: Config): string => join(paths.config, 'mcp.json');
export const projectServersPath = ({ project }: Config): string => join(project, '.mcp.json');
export const signInFolder = ({ paths }: Config): string => join(paths.state, 'mcp-sign-ins');
