import { McpServer } from '@modelcontextprotocol/server';
import { serveStdio, StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { loadConfig, type Invocation } from '../../app/config.js';
import { whenAborted } from '../../app/when-aborted.js';
import { systemClock } from '../../base/clock.js';
import { InputError } from '../../base/errors.js';
import { connect } from '../connect.js';
import type { Connection } from '../connection.js';
import { replyTo } from '../mcp/reply.js';
import { INSTRUCTIONS, TOOLS } from '../mcp/tools.js';
import { TenantScope } from '../tenant-scope.js';
import { EXIT, interruption, noticeText, printMessage, type ExitCode } from '../terminal.js';

const ANNOTATIONS = { readOnlyHint: true, destructiveHint: false, idempotentHint: true, openWorldHint: false };

/** `serveStdio` keeps `onclose` for itself. The transport closes when the input ends, or cannot be read. */
class Transport extends StdioServerTransport {
  readonly closing = new AbortController();

  override async close(): Promise<void> {
    await super.close();
    this.closing.abort();
  }
}

/** Only tools wait for the source, so a client is greeted while a large one is still being read. */
export async function mcp(version: string, invocation: Invocation): Promise<ExitCode> {
  const config = await loadConfig(invocation);
  if (config.snapshots?.includes('-'))
    throw new InputError('Standard input cannot hold both the protocol and a snapshot.');
  const scope = new TenantScope(undefined, true);
  const connecting = connect({ ...config, allowMutations: false }, invocation, {
    scope,
    onNotice: (cluster, message) => printMessage(noticeText(cluster, message)),
  });
  const session = { connecting, standingWarnings: scope.sentences, clock: systemClock };

  function createServer(): McpServer {
    const server = new McpServer({ name: 'gpugraph', version }, { instructions: INSTRUCTIONS, openTelemetry: false });
    for (const [name, tool] of Object.entries(TOOLS)) {
      const { description, inputSchema } = tool;
      server.registerTool(name, { description, inputSchema, annotations: ANNOTATIONS }, (input) =>
        replyTo(session, tool, input),
      );
    }
    return server;
  }

  const transport = new Transport();
  const serving = serveStdio(createServer, { transport, onerror: ({ message }) => printMessage(message) });
  const ended = Promise.race([transport.closing.signal, interruption()].map(whenAborted));
  let connection: Connection | undefined;
  try {
    connection = await Promise.race([connecting, ended.then(() => undefined)]);
    await ended;
  } finally {
    await serving.close();
  }
  await connection?.close();
  return EXIT.success;
}
