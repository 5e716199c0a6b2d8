// The metrics by which exporters say that a card is sick, and how each is read.
import type { Vendor } from '../../cards/model/card.js';
import { RECENT_MS, type Sign } from '../card-past.js';
import { DCGM_BLANK } from './exporters.js';

/** The parts from which a metric's test is written. */
export interface Terms {
  /** The metric's series, or a function of their last so many minutes. */
  readonly read: (over?: { readonly call: string; readonly minutes: number }) => string;
  /** The series whose value is above the lowest that their card has in `earlier`. */
  readonly above: (series: string, earlier: string) => string;
}

export interface ErrorMetric extends Omit<Sign, 'message'> {
  /** PromQL for the series that show the error. */
  readonly test: (terms: Terms) => string;
  /** A cheaper test for the whole fleet, which may find too many. */
  readonly screen?: (terms: Terms) => string;
  /** The label that tells a card's several errors of this metric apart. */
  readonly detail?: string;
  readonly message: (value: number, detail: string | undefined) => string;
}

export interface VendorErrors {
  /** Every card that is measured has a series of one of these. */
  readonly pulse: readonly string[];
  readonly blankFrom?: number;
  /** One of `use` shows whether a card has worked since its XID. */
  readonly xids?: { readonly gauge: string; readonly count: string; readonly use: readonly string[] };
  /** Faults come first. */
  readonly metrics: readonly ErrorMetric[];
}

export const RECENT_MINUTES = RECENT_MS / 60_000;
/** A link is poor when its errors rose at this many scrapes of the period, which one burst does not do. */
const SUSTAINED = { minutes: 15, rises: 8 };
/** Throttling comes and goes from one scrape to the next. */
const THROTTLED_MINUTES = 5;

const RESET = 'Drain the node and reset the card.';
const SERVICE = 'Drain the node and have the card serviced.';
const INSPECT = 'Drain the node and run the diagnostics of its vendor on the card.';

type Words = readonly [verdict: 'fault' | 'warning', message: string, advice: string];

function state(source: string, when: string, [verdict, message, advice]: Words): ErrorMetric {
  return { source, verdict, advice, lasts: true, message: () => message, test: ({ read }) => `${read()} ${when}` };
}

/** A count over the card's life says nothing while it is steady. A card's series change with its holders. */
function growth(source: string, [verdict, message, advice]: Words): ErrorMetric {
  const test = ({ read, above }: Terms): string =>
    above(`${read()} > 0 < ${DCGM_BLANK}`, read({ call: 'min_over_time', minutes: RECENT_MINUTES }));
  return { source, verdict, advice, lasts: false, message: () => message, test };
}

function sustained(source: string, perMinute: number, what: string, advice: string): ErrorMetric {
  const { minutes, rises } = SUSTAINED;
  const screen = ({ read }: Terms): string => `${read({ call: 'rate', minutes })} > ${perMinute / 60}`;
  return {
    source,
    verdict: 'warning',
    advice,
    lasts: false,
    message: () => `${what} keep coming, at over ${perMinute} a minute.`,
    screen,
    test: (terms) => `${screen(terms)} and ${terms.read({ call: 'changes', minutes })} >= ${rises}`,
  };
}

/** The value is bits 0x8 to 0x80 of the mask. Of those, only 0x10 is normal. */
function throttling(source: string): ErrorMetric {
  const reasonOf = (bits: number): string => (bits & 0x80 ? 'a power brake' : bits & 0x60 ? 'heat' : 'its hardware');
  return {
    source,
    verdict: 'warning',
    advice: "Check the machine's cooling and power supply.",
    lasts: false,
    message: (value) => `The card is slowed down by ${reasonOf(value)}.`,
    test: ({ read }) =>
      `floor((${read({ call: 'max_over_time', minutes: THROTTLED_MINUTES })} < ${DCGM_BLANK}) % 256 / 8) * 8 != 0 != 16`,
  };
}

function healthWatch(value: number, verdict: Words[0], outcome: string, advice: string): ErrorMetric {
  return {
    ...state('DCGM_EXP_GPU_HEALTH_STATUS', `== ${value}`, [verdict, '', advice]),
    detail: 'health_watch',
    message: (_, watch) => `DCGM's health check ${outcome}${watch && /^\w{1,40}$/.test(watch) ? `: ${watch}` : ''}.`,
  };
}

function healthGauge(source: string): ErrorMetric {
  return state(source, '== 0', ['fault', 'Its exporter calls the card unhealthy.', INSPECT]);
}

function nvlink(counter: string, perMinute: number, what: string): ErrorMetric {
  const advice = 'Drain the node and ask support. The fault may be at the far end of the link.';
  return sustained(`DCGM_FI_DEV_NVLINK_${counter}_ERROR_COUNT_TOTAL`, perMinute, `NVLink ${what}`, advice);
}

const DOUBLE_BIT: Words = ['fault', 'The card has had a new double-bit memory error.', RESET];

const DCGM: VendorErrors = {
  pulse: ['DCGM_FI_DEV_FB_USED'],
  blankFrom: DCGM_BLANK,
  xids: {
    gauge: 'DCGM_FI_DEV_XID_ERRORS',
    count: 'DCGM_EXP_XID_ERRORS_COUNT',
    use: ['DCGM_FI_DEV_GPU_UTIL', 'DCGM_FI_PROF_GR_ENGINE_ACTIVE'],
  },
  metrics: [
    state('DCGM_FI_DEV_ROW_REMAP_FAILURE', '== 1', ['fault', "The card's memory could not be repaired.", SERVICE]),
    growth('DCGM_FI_DEV_ECC_DBE_VOL_TOTAL', DOUBLE_BIT),
    growth('DCGM_FI_DEV_ECC_DBE_AGG_TOTAL', DOUBLE_BIT),
    healthWatch(20, 'fault', 'has failed', INSPECT),
    healthWatch(10, 'warning', 'warns', 'Run `dcgmi health --check` on the node for the cause.'),
    state('DCGM_FI_DEV_ROW_REMAP_PENDING', '== 1', ['warning', 'A repair of a memory row waits for a reset.', RESET]),
    state('DCGM_FI_DEV_RETIRED_PENDING', `> 0 < ${DCGM_BLANK}`, [
      'warning',
      'A memory page waits to be retired.',
      RESET,
    ]),
    growth('DCGM_FI_DEV_UNCORRECTABLE_REMAPPED_ROWS', [
      'warning',
      'A memory row was remapped after an uncorrectable error.',
      'Reset the card when its jobs have ended. Ask support if it comes again.',
    ]),
    ...['DCGM_FI_DEV_CLOCKS_EVENT_REASONS', 'DCGM_FI_DEV_CLOCK_THROTTLE_REASONS'].map(throttling),
    sustained(
      'DCGM_FI_DEV_PCIE_REPLAY_COUNTER',
      10,
      'PCIe replays',
      'Drain the node, and reseat the card or its riser.',
    ),
    // A link corrects CRC errors by itself, and a few are normal.
    nvlink('CRC_FLIT', 100, 'flow control errors'),
    nvlink('CRC_DATA', 100, 'data errors'),
    nvlink('REPLAY', 10, 'replays'),
    nvlink('RECOVERY', 0.5, 'recoveries'),
  ],
};

export const ERROR_METRICS: Partial<Record<Vendor, VendorErrors>> = {
  NVIDIA: DCGM,
  AMD: { pulse: ['gpu_used_vram', 'amd_gpu_used_vram'], metrics: ['gpu_health', 'amd_gpu_health'].map(healthGauge) },
  CAMBRICON: { pulse: ['mlu_utilization'], metrics: [healthGauge('mlu_health')] },
  ASCEND: { pulse: ['npu_chip_info_utilization'], metrics: [healthGauge('npu_chip_info_health_status')] },
  HYGON: { pulse: ['hcu_utilizationrate', 'dcu_utilizationrate'], metrics: [] },
};
