import { readFileSync } from 'node:fs';
import { loadAll } from 'js-yaml';
import { describe, expect, inject, it, onTestFinished } from 'vitest';
import { validated } from '../../../src/app/config.js';
import { KINDS } from '../../../src/features/registry.js';
import { clientOf } from '../../support/client.js';
import { hasControlPlane, startControlPlane } from '../../support/servers/control-plane.js';
import { serveSocket, UPSTREAM_POD_RESOURCES } from '../../support/servers/grpc.js';
import { node, waitingPod } from '../../support/objects/objects.js';
import { GRAFANA_DASHBOARD, RULE_GROUPS } from '../../support/monitoring.js';
import { runPod } from '../../support/servers/pod-process.js';
import { freePorts, scratchFolder, startProcess } from '../../support/servers/processes.js';

const CHART = 'deploy/helm/gpugraph';
const GPU = 'nvidia.com/gpu';

function helm(args: string[], values = {}) {
  const home = scratchFolder();
  const env = { HOME: home.path };
  return startProcess(inject('helm'), [...args, CHART, '--values', home.write('values.json', values)], { env }).exited;
}

async function render(values = {}) {
  const { code, stdout, stderr } = await helm(['template', 'gpugraph'], values);
  expect(code, stderr).toBe(0);
  return loadAll(stdout).filter(Boolean);
}
const ofKind = (objects, kind: string) => objects.filter((object) => object.kind === kind);

const SERVICE_MONITORS = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: 'servicemonitors.monitoring.coreos.com' },
  spec: {
    group: 'monitoring.coreos.com',
    scope: 'Namespaced',
    names: { plural: 'servicemonitors', kind: 'ServiceMonitor' },
    versions: [
      {
        name: 'v1',
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
      },
    ],
  },
};

it('docs/clusters.md names each watched kind', () => {
  const text = readFileSync('docs/clusters.md', 'utf8');
  expect(KINDS.map(({ plural }) => plural).filter((plural) => !text.includes(`\`${plural}\``))).toEqual([]);
});

describe.runIf(inject('helm'))('the chart', () => {
  it('by default makes two gateways that check tokens, whose account can only read and review', async () => {
    expect((await helm(['lint', '--strict'])).code).toBe(0);
    const objects = await render();
    expect(objects.map(({ kind }) => kind).sort()).toEqual([
      'ClusterRole',
      'ClusterRoleBinding',
      'ConfigMap',
      'Deployment',
      'PodDisruptionBudget',
      'Service',
      'ServiceAccount',
    ]);
    const [{ spec }] = ofKind(objects, 'Deployment');
    expect(spec).toMatchObject({
      replicas: 2,
      template: {
        spec: {
          containers: [
            {
              image: `gpugraph:${JSON.parse(readFileSync('package.json', 'utf8')).version}`,
              args: expect.arrayContaining(['--auth=kubernetes']),
            },
          ],
        },
      },
    });
    expect(ofKind(objects, 'ClusterRole')[0].rules.map(({ verbs, resources }) => `${verbs} ${resources}`)).toEqual([
      'list,watch nodes,pods',
      'list,watch resourceslices,resourceclaims,devicetaintrules,deviceclasses',
      'list,watch namespaces',
      'list,watch jobs',
      'list,watch deployments,statefulsets',
      'list,watch resourceclaimtemplates',
      'list,watch jobsets',
      'list,watch rayclusters',
      'list,watch workloads',
      'list,watch podgroups',
      'list,watch resourcequotas',
      'list,watch cohorts,clusterqueues,localqueues,resourceflavors',
      'list,watch queues',
      'list,watch poddisruptionbudgets',
      'list,watch daemonsets',
      'list,watch topologies',
      'list,watch hypernodes',
      'list,watch rolebindings,roles,clusterroles',
      'create tokenreviews',
      'create subjectaccessreviews',
    ]);
  });

  it('names the cluster only when asked to, and may always read the UID that its metrics need', async () => {
    const argsOf = (objects) => ofKind(objects, 'Deployment')[0].spec.template.spec.containers[0].args;
    expect(argsOf(await render()).join(' ')).not.toContain('--cluster-name');
    const named = await render({ clusterName: 'prod: east', rbac: { jobs: false }, metrics: { enabled: true } });
    expect(argsOf(named)).toContain('--cluster-name=prod: east');
    expect(ofKind(named, 'ClusterRole')[0].rules.filter(({ resources }) => resources.includes('namespaces'))).toEqual([
      { apiGroups: [''], resources: ['namespaces'], resourceNames: ['kube-system'], verbs: ['get'] },
    ]);
  });

  it('lets the gateway read each watched kind and no other, behind the switch of its feature', async () => {
    const switches = {
      DRA: 'dra',
      jobs: 'jobs',
      queues: 'queues',
      topology: 'topology',
      'Drain planning': 'drainPlans',
    };
    const switchOf = ({ need }) => (need === 'required' ? null : switches[need.feature]);
    expect(KINDS.filter((kind) => switchOf(kind) === undefined).map(({ id }) => id)).toEqual([]);
    for (const off of ['roleBindings', ...Object.values(switches)]) {
      const [{ rules }] = ofKind(await render({ rbac: { roleBindings: false, [off]: false } }), 'ClusterRole');
      const readable = rules
        .filter(({ verbs }) => `${verbs}` === 'list,watch')
        .flatMap(({ apiGroups, resources }) => apiGroups.flatMap((group) => resources.map((it) => `${group}/${it}`)));
      const watched = KINDS.filter((kind) => switchOf(kind) !== off).map(({ group, plural }) => `${group}/${plural}`);
      expect(readable.sort(), `without rbac.${off}`).toEqual(watched.sort());
    }
  });

  it('takes keys of your own, TLS and a runtime socket', async () => {
    const agent = { enabled: true, keySecret: 'mine', publicKey: 'PUBLIC\nKEY\n', criSocket: '/run/crio/crio.sock' };
    const objects = await render({ agent, tlsSecret: 'tls' });
    const [gateway, daemon] = ['Deployment', 'DaemonSet'].map((kind) => ofKind(objects, kind)[0].spec.template.spec);
    expect(ofKind(objects, 'Secret')).toEqual([]);
    expect(ofKind(objects, 'ConfigMap').map(({ data }) => data)).toContainEqual({ 'agent.pub': agent.publicKey });
    expect(gateway.volumes.flatMap(({ secret }) => secret?.secretName ?? [])).toEqual(['tls', 'mine']);
    expect(gateway.containers[0].readinessProbe.httpGet.scheme).toBe('HTTPS');
    expect(daemon.volumes.filter(({ secret }) => secret)).toEqual([]);
    expect(daemon.volumes.at(-1).hostPath.path).toBe('/run/crio');
    expect(daemon.containers[0].args).toContain('--cri-socket=/host/cri/crio.sock');
  });

  it('signs in at an issuer, with its secrets as files and the address of the ingress', async () => {
    async function gatewayOf(values) {
      const objects = await render(values);
      const config = validated(loadAll(ofKind(objects, 'ConfigMap')[0].data['config.yaml'])[0], String);
      return { ...config, ...ofKind(objects, 'Deployment')[0].spec.template.spec };
    }
    const client = { issuerUrl: 'https://id.example.com', clientId: 'gpugraph' };
    const { oidc, containers, volumes } = await gatewayOf({
      oidc: { enabled: true, secret: 'sign-on', caConfigMap: 'our-ca' },
      config: { basePath: '/gpu/', oidc: client },
      ingress: { enabled: true, host: 'gpus.example.com' },
    });
    const folderOf = (source) => {
      const { name } = volumes.find(({ secret, configMap }) => (secret?.secretName ?? configMap.name) === source);
      return containers[0].volumeMounts.find((mount) => mount.name === name).mountPath;
    };
    expect(containers[0].args).toContain('--auth=oidc');
    expect(oidc).toEqual({
      ...client,
      publicUrl: 'https://gpus.example.com/gpu',
      cookieSecretFile: `${folderOf('sign-on')}/cookie-secret`,
      clientSecretFile: `${folderOf('sign-on')}/client-secret`,
      caFile: `${folderOf('our-ca')}/ca.crt`,
    });

    const own = { ...client, publicUrl: 'https://portal.example.com/gpus' };
    const plain = await gatewayOf({ oidc: { enabled: true, secret: 's', publicClient: true }, config: { oidc: own } });
    expect(plain.oidc).toEqual({ ...own, cookieSecretFile: oidc.cookieSecretFile });
  });

  it('takes the rule files into a PrometheusRule, word for word', async () => {
    const prometheusRule = { enabled: true, labels: { release: 'prometheus' } };
    const [{ metadata, spec }] = ofKind(await render({ prometheusRule }), 'PrometheusRule');
    expect(metadata.labels).toMatchObject({ release: 'prometheus', 'app.kubernetes.io/name': 'gpugraph' });
    expect(spec).toEqual({ groups: RULE_GROUPS });
    expect(JSON.stringify(spec)).toContain('{{ $labels.gpu_cluster }}');
  });

  it('adds labels to each alert and to no recorded series, and leaves out the alerts that are named', async () => {
    const rules = RULE_GROUPS.flatMap((group) => group.rules);
    const alerts = rules.filter(({ alert }) => alert);
    async function rendered(values) {
      const objects = await render({ prometheusRule: { enabled: true, ...values } });
      return ofKind(objects, 'PrometheusRule')[0].spec.groups;
    }
    const labelled = await rendered({ alertLabels: { team: 'gpu' }, disabledAlerts: [alerts[0].alert] });
    expect(labelled.flatMap((group) => group.rules)).toEqual(
      rules
        .filter((rule) => rule !== alerts[0])
        .map((rule) => (rule.alert ? { ...rule, labels: { ...rule.labels, team: 'gpu' } } : rule)),
    );
    expect(await rendered({ disabledAlerts: alerts.map(({ alert }) => alert) })).toEqual(
      RULE_GROUPS.map((group) => ({ ...group, rules: group.rules.filter(({ record }) => record) })).filter(
        (group) => group.rules.length > 0,
      ),
    );
  });

  it("gives the Grafana dashboard to Grafana's sidecar, word for word", async () => {
    const objects = await render({ grafanaDashboard: { enabled: true, annotations: { grafana_folder: 'GPUs' } } });
    const { metadata, data } = objects.find((it) => it.metadata.labels?.grafana_dashboard === '1');
    expect(metadata.annotations).toEqual({ grafana_folder: 'GPUs' });
    expect(JSON.parse(data['gpugraph.json'])).toEqual(GRAFANA_DASHBOARD);
  });

  it('renders without the keys of rules, Grafana and sign-on, as after an upgrade that reuses older values', async () => {
    expect(await render({ prometheusRule: null, grafanaDashboard: null, oidc: null })).toEqual(await render());
  });

  it.each([
    [{ prometheusRule: { enabled: true, disabledAlerts: ['Typo'] } }, 'no alert is called Typo'],
    [{ oidc: { enabled: true, secret: 's' } }, 'needs config.oidc.issuerUrl'],
    [
      { oidc: { enabled: true }, config: { oidc: { issuerUrl: 'a', clientId: 'b', publicUrl: 'c' } } },
      'needs oidc.secret',
    ],
    [{ config: { oidc: { clientId: 'b' } } }, 'needs oidc.enabled'],
    [{ replicaCount: 3 }, 'replicaCount'],
    [{ ingress: { enabled: true } }, 'needs ingress.host'],
    [{ agent: { enabled: true, keySecret: 'mine' } }, 'needs agent.publicKey'],
  ])('refuses %j', async (values, cause) => {
    expect(await helm(['template', 'gpugraph'], values)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(cause),
    });
  });

  it.runIf(hasControlPlane)(
    'installs on a real API server, and its own accounts are enough for the gateway and the agent',
    async () => {
      const kube = await startControlPlane({
        'feature-gates': 'DRADeviceTaints=true',
        'runtime-config': 'resource.k8s.io/v1alpha3=true',
      });
      onTestFinished(kube.stop);
      await kube.createAll([SERVICE_MONITORS, { kind: 'Namespace', metadata: { name: 'gpus' } }]);
      const [port, metricsPort, agentPort] = await freePorts(3);
      const values = {
        port,
        metrics: { port: metricsPort },
        serviceMonitor: { enabled: true, labels: { release: 'prometheus' } },
        ingress: { enabled: true, host: 'gpus.example.com', tlsSecret: 'tls' },
        agent: { enabled: true, port: agentPort, extraArgs: ['--reconcile-period=250ms'] },
        config: { basePath: '/gpu', allowMutations: true, limits: { cost: 20_000_000 } },
      };
      const read = (group: string, path: string) => kube.call('GET', `${group}/v1/namespaces/gpus/${path}`);
      async function install() {
        const { code, stderr } = await helm(
          ['upgrade', '--install', '--kubeconfig', kube.kubeconfig, '-n', 'gpus', 'gpugraph'],
          values,
        );
        expect(code, stderr).toBe(0);
        return Promise.all(
          ['deployments/gpugraph', 'daemonsets/gpugraph-agent'].map(
            async (path) => (await read('/apis/apps', path)).spec.template,
          ),
        );
      }
      const templates = await install();
      // The keys are kept, so an upgrade that changes nothing replaces no pod.
      expect(await install()).toEqual(templates);

      const [gatewayPod, agentPod] = templates.map(({ metadata, spec }, index) => ({
        kind: 'Pod',
        metadata: { ...metadata, name: `pod-${index}`, namespace: 'gpus' },
        spec: { ...spec, nodeName: 'alpha' },
        status: { phase: 'Running', podIP: '127.0.0.1' },
      }));
      await kube.create({
        kind: 'Namespace',
        metadata: { name: 'strict', labels: { 'pod-security.kubernetes.io/enforce': 'restricted' } },
      });
      await kube.create({ ...gatewayPod, metadata: { name: 'admitted', namespace: 'strict' } });
      await kube.createAll([
        node('alpha', { resources: { [GPU]: '2' } }),
        waitingPod('train', { namespace: 'vision', on: 'alpha', phase: 'Running' }),
        agentPod,
      ]);

      const kubeletFolder = scratchFolder().path;
      const holding = (...deviceIds: string[]) => [{ resourceName: GPU, deviceIds }];
      const kubelet = await serveSocket(UPSTREAM_POD_RESOURCES, `${kubeletFolder}/kubelet.sock`, {
        List: (_, reply) =>
          reply(null, {
            podResources: [
              { name: 'train', namespace: 'vision', containers: [{ name: 'main', devices: holding('GPU-1') }] },
            ],
          }),
        GetAllocatableResources: (_, reply) => reply(null, { devices: holding('GPU-0', 'GPU-1') }),
      });
      onTestFinished(() => kubelet.forceShutdown());
      const hostPaths = { '/var/lib/kubelet/pod-resources': kubeletFolder, '/sys/fs/cgroup': scratchFolder().path };
      const [gateway, agent] = await Promise.all([runPod(kube, gatewayPod), runPod(kube, agentPod, hostPaths)]);

      const [{ path }] = (await read('/apis/networking.k8s.io', 'ingresses/gpugraph')).spec.rules[0].http.paths;
      const as = (token?: string) => clientOf(gateway.urlOf('graphql') + path, '/graphql', token);
      await expect
        .poll(() => as(kube.tokens.admin).query('{ pods { items { name allocations { device { uuid } } } } }'))
        .toEqual({ pods: { items: [{ name: 'train', allocations: [{ device: { uuid: 'GPU-1' } }] }] } });
      expect(await as(gateway.token).query('{ clusters { state problems { message } } }')).toEqual({
        clusters: [{ state: 'LIVE', problems: [] }],
      });
      expect((await as().request('{ revision }')).errors[0].extensions.code).toBe('UNAUTHENTICATED');
      expect(await as(kube.tokens.nobody).query('{ pods { totalCount } }')).toEqual({ pods: { totalCount: 0 } });
      expect(gateway.output.stderr + agent.output.stderr).not.toMatch(/forbidden/i);

      const cordon = async (token: string) =>
        (await as(token).query('mutation { nodeCordon(name: "alpha") { userErrors { code } } }')).nodeCordon.userErrors;
      expect([await cordon(gateway.token), await cordon(kube.tokens.admin)]).toEqual([[{ code: 'FORBIDDEN' }], []]);

      const metrics = await (await fetch(`${gateway.urlOf('metrics')}/metrics`)).text();
      for (const resource of [
        'nodes',
        'pods',
        'resourceslices',
        'resourceclaims',
        'devicetaintrules',
        'deviceclasses',
        'jobs.batch',
        'deployments.apps',
        'statefulsets.apps',
        'namespaces',
        'resourceclaimtemplates',
        'resourcequotas',
      ])
        expect(metrics).toMatch(new RegExp(`^gpugraph_watch_up{.*"${resource}"} 1$`, 'm'));

      const monitor = await read('/apis/monitoring.coreos.com', 'servicemonitors/gpugraph-metrics');
      const [graphService, metricsService] = await Promise.all(
        ['gpugraph', 'gpugraph-metrics'].map((name) => read('/api', `services/${name}`)),
      );
      expect(monitor.metadata.labels.release).toBe('prometheus');
      expect(metricsService.metadata.labels).toMatchObject(monitor.spec.selector.matchLabels);
      const budget = await read('/apis/policy', 'poddisruptionbudgets/gpugraph');
      for (const selector of [
        graphService.spec.selector,
        metricsService.spec.selector,
        budget.spec.selector.matchLabels,
      ]) {
        expect(gatewayPod.metadata.labels).toMatchObject(selector);
        expect(agentPod.metadata.labels).not.toMatchObject(selector);
      }
    },
    180_000,
  );
});
