/** What our OTLP export adds to the usual conventions, so that importing it gives back the same attempts. */
export const OWN = {
  // On an attempt's root span, which stands for no step. These four are for searching in other tools.
  run: 'casetrace.run',
  case: 'casetrace.case',
  config: 'casetrace.config',
  status: 'casetrace.status',
  // These hold JSON: the trace without its steps, the planned result with the attempt's number, and so on.
  trace: 'casetrace.trace',
  result: 'casetrace.result',
  stats: 'casetrace.stats',
  verdicts: 'casetrace.verdicts',
  suite: 'casetrace.suite',
  stepCount: 'casetrace.step_count',
  // On each other span: the step without its input and output, which are in `input.value` and `output.value`.
  step: 'casetrace.step',
} as const;
