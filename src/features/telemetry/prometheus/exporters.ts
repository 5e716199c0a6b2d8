import type { Vendor } from '../../cards/model/card.js';
import type { Measure } from '../telemetry.js';

/** One metric that gives a measure. */
export interface Gauge {
  readonly metric: string;
  /** What turns it into the schema's unit. */
  readonly factor?: number;
  /** A label matcher that its series must pass. */
  readonly where?: string;
  /** The label that tells a card's slices apart, where each has a series. Memory is added, and utilisation averaged. */
  readonly slice?: string;
  /** The label with the slice's MIG profile, by whose size the average is weighted. */
  readonly profile?: string;
}

/** For each measure, the first gauge that a card has counts. */
export type Gauges = Partial<Record<Measure, readonly Gauge[]>>;

/** Series that name a container. Of several labels, the first that a series has counts. */
export interface HolderSeries {
  readonly namespace: readonly string[];
  readonly pod: readonly string[];
  readonly container: readonly string[];
  /** Without them, the figures are the card's or the slice's, and are a container's own only when it has that alone. */
  readonly gauges?: Gauges;
  /** The metric that has the labels, where the card's own series do not. */
  readonly linkedBy?: string;
  /**
   * The label of a time-sliced replica. Its series is its pod's own only where the same scrape has one for the card
   * without that label: older exporters copy the card's figure to every replica, and drop the card's own series.
   */
  readonly replica?: string;
}

export interface Exporter {
  /** The labels for the card's hardware id, and for its number on its node. */
  readonly card: readonly string[];
  readonly index: readonly string[];
  readonly gauges: Gauges;
  readonly holders: readonly HolderSeries[];
  /** Values from here up stand for "no value". Without it, negative ones do. */
  readonly blankFrom?: number;
  /** Metrics whose labels say more of a card than its node does. */
  readonly identity?: { readonly metrics: readonly string[]; readonly driver: readonly string[] };
}

/** The series that name cards which a node only counts, and their holders. All but the first and last are labels. */
export interface NamingSeries {
  /** Between them, every card and every holder has a series. */
  readonly metrics: readonly string[];
  readonly card: readonly string[];
  readonly index: string;
  /** What a device plugin may call the card. */
  readonly alias?: string;
  readonly slice?: string;
  readonly profile?: string;
  readonly replica?: string;
  readonly podUid?: string;
  readonly holder: Pick<HolderSeries, 'namespace' | 'pod' | 'container'>;
}

export interface VendorExporters {
  readonly vendor: Vendor;
  /** False where the id can be absent or repeat, so that it takes the card's place as well to tell cards apart. */
  readonly idIsUnique: boolean;
  /** A card that several of them describe counts once, as the first has it. */
  readonly exporters: readonly Exporter[];
  readonly naming: NamingSeries;
}

/** The labels that can name a node. Those that the scrape adds come first, since dcgm-exporter's own can be the name of its pod. */
export const NODE_LABELS = ['exported_node', 'node', 'kubernetes_node', 'hostname', 'Hostname'];

const BYTES = 1 / 2 ** 20;
const KIB = 1 / 2 ** 10;
const CONTAINER = { namespace: ['namespace'], pod: ['pod'], container: ['container'] };

const WHOLE_CARD = { where: 'GPU_I_ID=""' };
const MIG_SLICES = { where: 'GPU_I_ID!=""', slice: 'GPU_I_ID' };

export const DCGM_BLANK = 0x7ffffff0;
const DCGM_CONTAINER = {
  namespace: ['pod_namespace', 'namespace'],
  pod: ['pod_name', 'pod'],
  container: ['container_name', 'container'],
};

const DCGM: Exporter = {
  card: ['UUID', 'uuid'],
  index: ['gpu'],
  gauges: {
    UTILIZATION_PERCENT: [
      { metric: 'DCGM_FI_DEV_GPU_UTIL', ...WHOLE_CARD },
      { metric: 'DCGM_FI_PROF_GR_ENGINE_ACTIVE', factor: 100, ...WHOLE_CARD },
      { metric: 'DCGM_FI_PROF_GR_ENGINE_ACTIVE', factor: 100, ...MIG_SLICES, profile: 'GPU_I_PROFILE' },
    ],
    MEMORY_USED_MIB: [
      { metric: 'DCGM_FI_DEV_FB_USED', ...WHOLE_CARD },
      { metric: 'DCGM_FI_DEV_FB_USED', ...MIG_SLICES },
    ],
    TEMPERATURE_CELSIUS: [{ metric: 'DCGM_FI_DEV_GPU_TEMP' }],
    POWER_WATTS: [{ metric: 'DCGM_FI_DEV_POWER_USAGE' }],
    LAST_ERROR_CODE: [{ metric: 'DCGM_FI_DEV_XID_ERRORS' }],
  },
  holders: [
    DCGM_CONTAINER,
    {
      ...DCGM_CONTAINER,
      replica: 'vgpu',
      gauges: {
        UTILIZATION_PERCENT: [{ metric: 'DCGM_FI_DEV_GPU_UTIL', ...WHOLE_CARD }],
        MEMORY_USED_MIB: [{ metric: 'DCGM_FI_DEV_FB_USED', slice: 'GPU_I_ID' }],
      },
    },
  ],
  blankFrom: DCGM_BLANK,
  identity: { metrics: ['DCGM_FI_DEV_FB_USED', 'DCGM_FI_DEV_GPU_UTIL'], driver: ['DCGM_FI_DRIVER_VERSION'] },
};

const DCGM_NAMING: NamingSeries = {
  metrics: ['DCGM_FI_DEV_FB_USED', 'DCGM_FI_DEV_GPU_UTIL'],
  card: DCGM.card,
  index: 'gpu',
  alias: 'device',
  slice: 'GPU_I_ID',
  profile: 'GPU_I_PROFILE',
  replica: 'vgpu',
  podUid: 'pod_uid',
  holder: DCGM_CONTAINER,
};

function use(utilization: string, memory: string, factor = 1): Gauges {
  return { UTILIZATION_PERCENT: [{ metric: utilization }], MEMORY_USED_MIB: [{ metric: memory, factor }] };
}

/** The monitor's ratios run from 0 to 100. */
const HAMI_MONITOR: Exporter = {
  card: ['device_uuid'],
  index: [],
  gauges: use('hami_host_gpu_utilization_ratio', 'hami_host_gpu_memory_used_bytes', BYTES),
  holders: [
    { ...CONTAINER, gauges: use('hami_container_device_utilization_ratio', 'hami_vgpu_memory_used_bytes', BYTES) },
  ],
};

const HAMI_MONITOR_BEFORE_2_9: Exporter = {
  card: ['deviceuuid'],
  index: [],
  gauges: use('HostCoreUtilization', 'HostGPUMemoryUsage', BYTES),
  holders: [
    {
      namespace: ['podnamespace'],
      pod: ['podname'],
      container: ['ctrname'],
      gauges: use('Device_utilization_desc_of_container', 'vGPU_device_memory_usage_in_bytes', BYTES),
    },
  ],
};

const ASCEND_CONTAINER = { namespace: ['namespace'], pod: ['pod_name'], container: ['container_name'] };

const ASCEND: Exporter = {
  card: ['vdie_id'],
  index: ['id'],
  gauges: {
    UTILIZATION_PERCENT: [{ metric: 'npu_chip_info_utilization' }],
    MEMORY_USED_MIB: [{ metric: 'npu_chip_info_hbm_used_memory' }, { metric: 'npu_chip_info_used_memory' }],
    TEMPERATURE_CELSIUS: [{ metric: 'npu_chip_info_temperature' }],
    POWER_WATTS: [{ metric: 'npu_chip_info_power' }],
  },
  holders: [
    { ...ASCEND_CONTAINER, gauges: use('vnpu_pod_aicore_utilization', 'vnpu_pod_used_memory', KIB) },
    { ...ASCEND_CONTAINER, gauges: use('container_npu_utilization', 'container_npu_used_memory') },
  ],
};

const ASCEND_NAMING: NamingSeries = {
  metrics: ['npu_chip_info_utilization', 'container_npu_utilization'],
  card: ASCEND.card,
  index: 'id',
  holder: ASCEND_CONTAINER,
};

const CAMBRICON: Exporter = {
  card: ['uuid'],
  index: ['mlu'],
  gauges: {
    UTILIZATION_PERCENT: [{ metric: 'mlu_utilization', where: 'vf=""' }],
    MEMORY_USED_MIB: [{ metric: 'mlu_memory_used', factor: BYTES }],
    TEMPERATURE_CELSIUS: [{ metric: 'mlu_temperature' }],
    POWER_WATTS: [{ metric: 'mlu_power_usage', where: 'vf=""' }],
  },
  holders: [{ ...CONTAINER, linkedBy: 'mlu_container' }],
  identity: { metrics: ['mlu_health', 'mlu_utilization'], driver: ['driver'] },
};

const CAMBRICON_NAMING: NamingSeries = {
  metrics: ['mlu_utilization', 'mlu_container'],
  card: CAMBRICON.card,
  index: 'mlu',
  holder: CONTAINER,
};

function hygon(product: 'dcu' | 'hcu'): Exporter {
  return {
    card: ['device_id'],
    index: ['minor_number'],
    gauges: {
      ...use(`${product}_utilizationrate`, `${product}_usedmemory_bytes`, BYTES),
      TEMPERATURE_CELSIUS: [{ metric: `${product}_temp` }],
      POWER_WATTS: [{ metric: `${product}_power_usage` }],
    },
    holders: [
      {
        namespace: [`${product}_pod_namespace`],
        pod: [`${product}_pod_name`],
        container: ['container'],
        gauges: use(`v${product}_utilizationrate`, `v${product}_usedmemory_bytes`, BYTES),
      },
    ],
    identity: { metrics: [`${product}_utilizationrate`], driver: [] },
  };
}

const HYGON_NAMING: NamingSeries = {
  metrics: ['hcu_utilizationrate', 'dcu_utilizationrate', 'vhcu_utilizationrate', 'vdcu_utilizationrate'],
  card: ['device_id'],
  index: 'minor_number',
  holder: {
    namespace: ['hcu_pod_namespace', 'dcu_pod_namespace'],
    pod: ['hcu_pod_name', 'dcu_pod_name'],
    container: ['container'],
  },
};

function amd(prefix: string): Exporter {
  // Of a partitioned card, only the first partition has real figures for these.
  const ofCard = (...names: string[]): Gauge[] =>
    names.map((name) => ({ metric: prefix + name, where: 'gpu_partition_id!~"[1-9][0-9]*"' }));
  const memory = `${prefix}gpu_used_vram`;
  return {
    card: ['serial_number'],
    index: ['gpu_id'],
    gauges: {
      UTILIZATION_PERCENT: ofCard('gpu_gfx_activity'),
      MEMORY_USED_MIB: [{ metric: memory, slice: 'gpu_partition_id' }],
      TEMPERATURE_CELSIUS: ofCard('gpu_junction_temperature', 'gpu_edge_temperature'),
      POWER_WATTS: ofCard('gpu_package_power', 'gpu_average_package_power'),
    },
    holders: [CONTAINER],
    identity: { metrics: [`${prefix}gpu_gfx_activity`], driver: ['driver_version'] },
  };
}

/** No label has the PCI address by which AMD's device plugin calls a card. */
const AMD_NAMING: NamingSeries = {
  metrics: ['gpu_used_vram', 'gpu_gfx_activity', 'amd_gpu_used_vram', 'amd_gpu_gfx_activity'],
  card: ['serial_number'],
  index: 'gpu_id',
  slice: 'gpu_partition_id',
  holder: CONTAINER,
};

export const EXPORTERS: readonly VendorExporters[] = [
  { vendor: 'NVIDIA', idIsUnique: true, exporters: [DCGM, HAMI_MONITOR, HAMI_MONITOR_BEFORE_2_9], naming: DCGM_NAMING },
  { vendor: 'CAMBRICON', idIsUnique: false, exporters: [CAMBRICON], naming: CAMBRICON_NAMING },
  { vendor: 'ASCEND', idIsUnique: true, exporters: [ASCEND], naming: ASCEND_NAMING },
  { vendor: 'HYGON', idIsUnique: true, exporters: [hygon('hcu'), hygon('dcu')], naming: HYGON_NAMING },
  { vendor: 'AMD', idIsUnique: false, exporters: [amd(''), amd('amd_')], naming: AMD_NAMING },
];
