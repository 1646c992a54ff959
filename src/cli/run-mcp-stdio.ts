import { serveMcpStdio } from '../hosts/mcp/stdio.js';
import { createWeb } from '../tools/create-web.js';
import { printWarning } from './output.js';

export async function runMcpStdio(): Promise<void> {
  const web = createWeb({ onWarning: printWarning });
  await serveMcpStdio(web.tools);
  await web.close();
}
