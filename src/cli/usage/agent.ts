import { setFlagsFromString } from 'node:v8';
import type { Command } from 'commander';
import type { Flag } from '../flags.js';
import { addFlags, examples, type Finish } from './common.js';

const flag = (name: string, key: Flag['key'], value: string, help: string): Flag => ({ name, key, value, help });

/** How `serve` and the other readers of the graph reach agents. */
export const AGENT_SOURCE_FLAGS: readonly Flag[] = [
  { ...flag('agent', 'agents', 'node=url', 'a node agent at a fixed address'), repeatable: true },
  flag('agent-namespace', 'agentNamespace', 'name', 'find node agents by their pods in this namespace'),
  flag(
    'agent-selector',
    'agentSelector',
    'selector',
    "their pods' labels (default: app.kubernetes.io/component=agent)",
  ),
  flag('agent-key', 'agentKeyFile', 'file', 'the PEM private key that signs tokens for agents'),
];

const AGENT_FLAGS: readonly Flag[] = [
  flag('node-name', 'nodeName', 'name', "this node's name in the cluster (required)"),
  flag('kubeconfig', 'kubeconfig', 'file', 'the kubeconfig to use (default: as kubectl finds it)'),
  flag(
    'pod-resources-socket',
    'podResourcesSocket',
    'path',
    "the kubelet's socket (default: /var/lib/kubelet/pod-resources/kubelet.sock)",
  ),
  flag('cri-socket', 'criSocket', 'path', "the container runtime's socket, which is as good as root on the node"),
  flag('cgroup-root', 'cgroupRoot', 'path', "where the host's cgroups are mounted (default: /sys/fs/cgroup)"),
  flag('reconcile-period', 'reconcilePeriod', 'duration', 'the time between rounds (default: 5s)'),
  flag(
    'force-remove-after',
    'forceRemoveAfter',
    'duration',
    'give up on a pod that has left after this long (default: 5m)',
  ),
  flag('drift-after', 'driftAfter', 'duration', 'how long a disagreement lasts before it is drift (default: 10s)'),
  {
    ...flag(
      'allow-annotation',
      'allowedAnnotations',
      'key',
      "a pod annotation to pass on, or a prefix and * (default: the allocators')",
    ),
    repeatable: true,
  },
  flag('serve-socket', 'serveSocket', 'path', "serve the PodResources gRPC API here, from the agent's cache"),
  flag('host', 'host', 'address', 'the address to listen on (default: 127.0.0.1)'),
  flag('port', 'port', 'number', 'the port to listen on, or 0 for any free one (default: 4100)'),
  flag('public-key', 'publicKeyFile', 'file', "the gateway's PEM public key or certificate; needed off loopback"),
  flag('log-level', 'logLevel', 'level', 'debug, info, warn, error or silent (default: info)'),
];

export function addAgentCommand(program: Command, finish: Finish): void {
  const command = program
    .command('agent')
    .description('run the node agent, which tells the gateway what is really on each card')
    .addHelpText(
      'after',
      examples(
        'agent --node-name gpu-1 --cri-socket /run/containerd/containerd.sock',
        'agent --node-name gpu-1 --host 0.0.0.0 --public-key agent.pub',
      ),
    );
  const invocation = addFlags(command, AGENT_FLAGS);
  command.action(async () => {
    // Left to grow, V8's space for new objects takes 30 MiB more on every node, to save next to no time.
    setFlagsFromString('--semi-space-growth-factor=1');
    finish(await (await import('../commands/agent.js')).agent(invocation()));
  });
}
