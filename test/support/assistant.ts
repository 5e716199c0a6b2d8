import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished } from 'vitest';
import { ROOT } from './cli.js';
import { scratchFolder } from './servers/processes.js';

/** The SDK's client on `gpugraph mcp`. Anything but the protocol on standard output fails the test. */
export async function startAssistant(args: string[], env = {}) {
  const client = new Client({ name: 'test', version: '1' });
  const faults = [];
  client.onerror = (error) => faults.push(error);
  onTestFinished(async () => {
    await client.close();
    expect(faults).toEqual([]);
  });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [join(ROOT, 'dist/cli/main.js'), 'mcp', ...args],
      env: { HOME: scratchFolder().path, ...env },
      stderr: 'ignore',
    }),
  );
  return {
    client,
    async call(name: string, input = {}) {
      const { content, isError } = await client.callTool({ name, arguments: input });
      const reply = JSON.parse(content[0].text);
      expect(isError).toBe('error' in reply);
      return reply;
    },
  };
}
