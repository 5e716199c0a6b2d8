import { expect, it, onTestFinished } from 'vitest';
import { ExecPlugin } from '../../src/kube/exec-plugin.js';
import { ManualClock } from '../support/manual-clock.js';

function start(script: string, command = process.execPath) {
  const [clock, lines] = [new ManualClock(), []];
  const plugin = new ExecPlugin({ command, args: ['-e', script] }, { server: 'https://a.invalid' }, clock, (line) =>
    lines.push(line),
  );
  onTestFinished(() => plugin.stop());
  return { plugin, clock, lines };
}

it('keeps a credential until it expires', async () => {
  const { plugin, clock } = start(
    'console.log(JSON.stringify({ status: { token: `${process.pid}`, expirationTimestamp: "2026-03-02T09:01:00Z" } }))',
  );
  const first = await plugin.get();
  await clock.advance(59_000);
  expect(await plugin.get()).toEqual(first);
  await clock.advance(1000);
  expect(await plugin.get()).not.toEqual(first);
});

it('passes on a client certificate', async () => {
  const { plugin } = start(
    'console.log(JSON.stringify({ status: { clientCertificateData: "cert", clientKeyData: "key" } }))',
  );
  expect(await plugin.get()).toEqual({ certData: btoa('cert'), keyData: btoa('key') });
});

it.each(['console.log("hunter2")', 'console.log("{}")'])('does not repeat what %s prints', async (script) => {
  await expect(start(script).plugin.get()).rejects.toThrow(/^the credential plugin ".*" printed no ExecCredential$/);
});

it('says when the command is missing', async () => {
  await expect(start('', 'no-such-plugin').plugin.get()).rejects.toThrow('"no-such-plugin" cannot be run (ENOENT)');
});

it('shows a prompt, and ends a plugin that is still waiting when stopped', async () => {
  const { plugin, lines } = start('console.error(`Sign in, says ${process.pid}`); setTimeout(() => {}, 60_000)');
  const waiting = plugin.get().catch(() => 'gave up');
  await expect.poll(() => lines).toEqual([expect.stringContaining('Sign in')]);
  plugin.stop();
  expect(await waiting).toBe('gave up');
  const isRunning = async () => process.kill(Number(/\d+/.exec(lines[0])), 0);
  await expect.poll(() => isRunning().catch(() => false)).toBe(false);
});
