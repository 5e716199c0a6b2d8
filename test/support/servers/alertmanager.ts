// A real Alertmanager on loopback, without clustering, and the webhook that it notifies.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { dirname } from 'node:path';
import { json } from 'node:stream/consumers';
import { inject, onTestFinished } from 'vitest';
import { freePorts, scratchFolder, startProcess } from './processes.js';

const program = inject('alertmanager');
export const hasAlertmanager = program !== null;

/** No alerts are grouped, so each that begins or ends is one of `notifications`. It stops with the test. */
export async function startAlertmanager(settings = {}) {
  const notifications = [];
  const webhook = createServer(async (request, response) => {
    notifications.push(...(await json(request)).alerts);
    response.end();
  });
  await once(webhook.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => webhook.close().closeAllConnections());

  const [folder, [port]] = [scratchFolder(), await freePorts(1)];
  const config = folder.write('alertmanager.yml', {
    route: { receiver: 'hook', group_by: ['...'], group_wait: '0s', group_interval: '1s', repeat_interval: '1h' },
    receivers: [{ name: 'hook', webhook_configs: [{ url: `http://127.0.0.1:${webhook.address().port}/` }] }],
    ...settings,
  });
  const address = `127.0.0.1:${port}`;
  const running = startProcess(
    program,
    [
      `--config.file=${config}`,
      `--storage.path=${folder.path}`,
      `--web.listen-address=${address}`,
      '--cluster.listen-address=',
    ],
    { cwd: dirname(program) },
  );
  onTestFinished(async () => void (await running.stop('SIGKILL')));
  await running.until(async () => (await fetch(`http://${address}/-/ready`)).ok);
  return { address, notifications };
}
