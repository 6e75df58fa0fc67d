/** These mean the same on every processor. The misses are those of the first data cache and of the last cache. */
const countNames = [
  'instructions',
  'cycles',
  'flops',
  'loadsStores',
  'firstLevelMisses',
  'lastLevelMisses',
  'memoryBytes',
] as const;

/** Top-Down level 1, as shares of the pipeline's slots. */
export const slotUses = ['retiring', 'badSpeculation', 'frontend', 'backend', 'smtContention'] as const;

/** What the models need from hardware counters. */
export const quantities = [...countNames, 'slots', ...slotUses] as const;
export const counts: readonly Quantity[] = countNames;

export type Quantity = (typeof quantities)[number];

/** Of a quantity's formulas, the first whose counters were all recorded is used. A formula may use other quantities. */
export interface Processor {
  name: string;
  formulas: Partial<Record<Quantity, string[]>>;
}

/** Of a file that describes one. */
export const MOST_PROCESSOR_BYTES = 1 << 20;

const fp = (kind: string) => `FP_ARITH_INST_RETIRED.${kind}_DOUBLE`;
const upTo256Bits = `${fp('SCALAR')} + 2 * ${fp('128B_PACKED')} + 4 * ${fp('256B_PACKED')}`;

export const processors: Processor[] = [
  {
    name: 'Intel',
    formulas: {
      instructions: ['INST_RETIRED.ANY', 'INST_RETIRED.ANY_P'],
      cycles: ['CPU_CLK_UNHALTED.THREAD', 'CPU_CLK_UNHALTED.THREAD_P'],
      flops: [`${upTo256Bits} + 8 * ${fp('512B_PACKED')}`, upTo256Bits],
      memoryBytes: ['64 * (CAS_COUNT_RD + CAS_COUNT_WR)', '64 * (UNC_M_CAS_COUNT.RD + UNC_M_CAS_COUNT.WR)'],
      slots: ['4 * cycles'],
      retiring: ['UOPS_RETIRED.RETIRE_SLOTS / slots'],
      badSpeculation: ['(UOPS_ISSUED.ANY - UOPS_RETIRED.RETIRE_SLOTS + 4 * INT_MISC.RECOVERY_CYCLES) / slots'],
      frontend: ['IDQ_UOPS_NOT_DELIVERED.CORE / slots'],
      backend: ['1 - retiring - badSpeculation - frontend'],
    },
  },
  {
    name: 'Intel Ice Lake',
    formulas: {
      slots: ['topdown_retiring + topdown_bad_spec + topdown_fe_bound + topdown_be_bound'],
      retiring: ['topdown_retiring / slots'],
      badSpeculation: ['topdown_bad_spec / slots'],
      frontend: ['topdown_fe_bound / slots'],
      backend: ['topdown_be_bound / slots'],
    },
  },
  {
    name: 'AMD Zen 4',
    formulas: {
      instructions: ['ex_ret_instr'],
      cycles: ['ls_not_halted_cyc'],
      flops: ['fp_ret_sse_avx_ops.all'],
      slots: ['6 * cycles'],
      retiring: ['ex_ret_ops / slots'],
      badSpeculation: ['(de_src_op_disp.all - ex_ret_ops) / slots'],
      frontend: ['de_no_dispatch_per_slot.no_ops_from_frontend / slots'],
      backend: ['de_no_dispatch_per_slot.backend_stalls / slots'],
      smtContention: [
        'de_no_dispatch_per_slot.smt_contention / slots',
        '1 - retiring - badSpeculation - frontend - backend',
      ],
    },
  },
  {
    name: 'Arm',
    formulas: {
      instructions: ['inst_retired'],
      cycles: ['cpu_cycles'],
      // The width differs from core to core, but each slot either stalls or takes an operation.
      slots: ['stall_slot + op_spec'],
      retiring: ['op_retired / op_spec * (1 - stall_slot / slots)'],
      badSpeculation: ['(1 - op_retired / op_spec) * (1 - stall_slot / slots)'],
      frontend: ['stall_slot_frontend / slots'],
      backend: ['stall_slot_backend / slots'],
    },
  },
  {
    name: 'PAPI and perf',
    formulas: {
      instructions: ['PAPI_TOT_INS', 'instructions'],
      cycles: ['PAPI_TOT_CYC', 'cycles'],
      flops: ['PAPI_DP_OPS + PAPI_SP_OPS', 'PAPI_DP_OPS', 'PAPI_FP_OPS', 'PAPI_SP_OPS'],
      loadsStores: ['PAPI_LD_INS + PAPI_SR_INS', 'PAPI_LST_INS'],
      firstLevelMisses: ['PAPI_L1_DCM', 'L1_dcache_load_misses'],
      lastLevelMisses: ['PAPI_L3_TCM', 'LLC_load_misses'],
      memoryBytes: ['64 * lastLevelMisses'],
    },
  },
];

const recorded = (counters: string) => `Record ${counters} (Score-P: SCOREP_METRIC_PAPI; Extrae: <counters>).`;

export const recordingAdvice = {
  scalability: `Instruction, IPC and frequency scalability need counters. ${recorded('PAPI_TOT_INS,PAPI_TOT_CYC')}`,
  noise: `Counts of operations vary far less between runs than times do. ${recorded('PAPI_DP_OPS or PAPI_TOT_INS')}`,
  roofline: `A roofline needs flops and memory traffic. ${recorded('PAPI_DP_OPS,PAPI_L3_TCM')}`,
  bounds: `The missing levels need hardware counters. ${recorded('PAPI_DP_OPS,PAPI_TOT_INS,PAPI_TOT_CYC,PAPI_L1_DCM,PAPI_L3_TCM')}`,
  topDown: `Top-Down needs native counters, which PAPI's presets lack. ${recorded('one of these sets')} Intel: CPU_CLK_UNHALTED:THREAD_P, IDQ_UOPS_NOT_DELIVERED:CORE, UOPS_ISSUED:ANY, UOPS_RETIRED:RETIRE_SLOTS, INT_MISC:RECOVERY_CYCLES. From Ice Lake on: topdown-retiring, topdown-bad-spec, topdown-fe-bound, topdown-be-bound. AMD Zen 4: ls_not_halted_cyc, ex_ret_ops, de_src_op_disp.all, de_no_dispatch_per_slot.no_ops_from_frontend, de_no_dispatch_per_slot.backend_stalls. Arm: op_spec, op_retired, stall_slot, stall_slot_frontend, stall_slot_backend.`,
};
