import { readFileSync } from 'node:fs';
import { load } from 'js-yaml';
import { expect, it, onTestFinished } from 'vitest';
import { serve } from '../../support/cli.js';
import { RULE_GROUPS } from '../../support/monitoring.js';
import { cardNode, cardPod, GPU } from '../../support/objects/queue-objects.js';
import { hasAlertmanager, startAlertmanager } from '../../support/servers/alertmanager.js';
import { hasControlPlane, startControlPlane } from '../../support/servers/control-plane.js';
import { freePorts, scratchFolder } from '../../support/servers/processes.js';
import { hasPrometheus, startPrometheus } from '../../support/servers/prometheus.js';

const SPEED = 25;
const MS = { s: 1000, m: 60_000, h: 3_600_000 };
const faster = (text: string) =>
  text.replace(/(?<=\[|offset |"for":")(\d+)([smh])\b/g, (_, count, unit) => `${(count * MS[unit]) / SPEED}ms`);

it.runIf(hasControlPlane && hasPrometheus && hasAlertmanager)(
  'a failed card reaches a webhook once, through two replicas and their restarts, and its repair resolves it',
  async () => {
    const kube = await startControlPlane();
    onTestFinished(kube.stop);
    const oak = cardNode('oak', 8);
    await kube.createAll([oak, cardNode('elm', 8), cardPod('train', 8, { on: 'oak' })]);
    const ports = await freePorts(3);
    const replica = (port: number) => serve(['--kubeconfig', kube.kubeconfig, '--metrics-port', `${port}`]);
    const [first, second] = await Promise.all([replica(ports[0]), replica(ports[1])]);

    const advised = load(/^inhibit_rules:[^`]+/m.exec(readFileSync('docs/alerts.md', 'utf8'))[0]);
    const { address, notifications } = await startAlertmanager(advised);
    const groups = RULE_GROUPS.filter(({ rules }) => rules.some(({ alert }) => alert));
    const prometheus = await startPrometheus({
      config: {
        global: { scrape_interval: '1s', evaluation_interval: '1s' },
        rule_files: [scratchFolder().write('rules.yaml', faster(JSON.stringify({ groups })))],
        alerting: { alertmanagers: [{ static_configs: [{ targets: [address] }] }] },
        scrape_configs: [
          { job_name: 'gpugraph', static_configs: [{ targets: ports.map((port) => `127.0.0.1:${port}`) }] },
        ],
      },
    });
    onTestFinished(prometheus.stop);
    const until = (query: string) =>
      expect.poll(() => prometheus.query(query), { timeout: 90_000, interval: 250 }).not.toEqual([]);
    const heard = (count: number) => expect.poll(() => notifications.length, { timeout: 90_000 }).toBe(count);
    await until('count(gpugraph_health_nodes{severity="FAULT"} == 0) == 2');

    // As the kubelet says it when the device plugin marks a card unhealthy.
    await kube.patchStatus(oak, { allocatable: { [GPU]: '7' } });
    await heard(1);
    await until('count(gpugraph_node_issues) == 2');
    const { uid } = (await kube.call('GET', '/api/v1/namespaces/kube-system')).metadata;
    const [firing] = notifications;
    expect(firing).toMatchObject({ status: 'firing', annotations: { summary: 'GPU fault on oak in test.' } });
    expect(firing.labels).toEqual({
      alertname: 'GpuNodeFault',
      severity: 'warning',
      gpu_cluster: 'test',
      gpu_cluster_uid: uid,
      gpu_node: 'oak',
    });
    expect(firing.annotations.description).toBe('CARD_UNHEALTHY. Cards: 1. Jobs hit: 1.');

    // A new pod is a new target. The second replica goes too, so that only the new one is left to report the fault.
    await first.stop();
    await replica(ports[2]);
    await until(`gpugraph_node_issues{instance="127.0.0.1:${ports[2]}"}`);
    await second.stop();
    await until(faster('count(last_over_time(gpugraph_node_issues[3m])) == 1'));
    expect(notifications).toEqual([firing]);

    await kube.patchStatus(oak, { allocatable: { [GPU]: '8' } });
    await heard(2);
    expect(notifications[1]).toMatchObject({ status: 'resolved', labels: firing.labels, startsAt: firing.startsAt });
    const { groups: loaded } = (await (await fetch(`${prometheus.url}/api/v1/rules`)).json()).data;
    expect(loaded.flatMap(({ rules }) => rules).filter(({ health }) => health !== 'ok')).toEqual([]);
  },
  300_000,
);
