import { asText, type JsonObject } from '../../../util/json';
import { MAX_DEPTH, tooDeep } from '../limits';
import { readOutput } from '../message/parts';
import { readUtterances } from '../message/shapes';
import { utterance, type Call, type CallResult, type Utterance } from '../message/utterance';
import { traceOfUtterances } from '../messages';
import { countOf, readUsage } from '../usage';
import { idOf, known, objectOf, objectsOf, textOf, timeOf } from '../values';
import { markPartial, type Format } from './format';
import { markUnfinished } from './open-ends';

function messageOf(step: JsonObject, agent: JsonObject): Utterance {
  const role = step.source === 'agent' ? 'assistant' : step.source === 'user' ? 'user' : 'system';
  const { message = '', tool_calls = null, reasoning_content = null } = step;
  const [said = utterance(role)] = readUtterances({ role, content: message, tool_calls, reasoning_content });
  return {
    ...said,
    model: textOf(step.model_name ?? agent.model_name),
    scripted: step.llm_call_count === 0,
    usage: readUsage(step.metrics),
    cost: countOf(objectOf(step.metrics).cost_usd),
    time: timeOf(step.timestamp),
  };
}

/** An observation that names no call is paired by position, or else is what the last call left on the screen. */
function resultsOf(observed: readonly JsonObject[], calls: readonly Call[]): CallResult[] {
  const results = observed
    .filter(({ content }) => content != null)
    .map(({ source_call_id, content }) => ({ id: idOf(source_call_id), output: readOutput(content) }));
  const unnamed = results.filter(({ id }) => id === undefined);
  if (unnamed.length === calls.length)
    return results.map((result, index) => ({ ...result, id: result.id ?? calls[index]?.id }));
  const joined = { id: calls.at(-1)?.id, output: unnamed.map(({ output }) => asText(output)).join('\n') };
  return [...results.filter(({ id }) => id !== undefined), ...(unnamed.length > 0 ? [joined] : [])];
}

class Trajectories {
  readonly utterances: Utterance[] = [];
  /** Part of the run is in another file. */
  elsewhere = false;
  /** The numbers of the steps skip one. */
  skips = false;

  add(trajectory: JsonObject, within: string | undefined, depth: number): void {
    if (depth > MAX_DEPTH) throw tooDeep('The sub-agents are');
    const embedded = new Map(objectsOf(trajectory.subagent_trajectories).map((each) => [each.trajectory_id, each]));
    this.elsewhere ||= trajectory.continued_trajectory_ref != null;
    for (const [index, step] of objectsOf(trajectory.steps).entries()) {
      this.skips ||= (countOf(step.step_id) ?? 0) > index + 1;
      // What a sub-agent was handed of its parent's history is counted there.
      if (step.is_copied_context === true && within !== undefined) continue;
      const said = { ...messageOf(step, objectOf(trajectory.agent)), within };
      const observed = objectsOf(objectOf(step.observation).results);
      this.utterances.push(said);
      for (const { subagent_trajectory_ref: references, source_call_id } of observed) {
        for (const { trajectory_id } of objectsOf(references)) {
          const subagent = embedded.get(trajectory_id);
          embedded.delete(trajectory_id);
          if (subagent) this.add(subagent, idOf(source_call_id) ?? '', depth + 1);
          else this.elsewhere = true;
        }
      }
      const results = resultsOf(observed, said.calls);
      if (said.calls.length > 0) this.utterances.push({ ...utterance('tool'), results, within });
      else for (const { output } of results) this.utterances.push({ ...utterance('system', asText(output)), within });
    }
    for (const subagent of embedded.values()) this.add(subagent, '', depth + 1);
  }
}

/** Harbor's Agent Trajectory Interchange Format. */
export const readAtif: Format = (record, sink) => {
  if (!textOf(record.schema_version)?.startsWith('ATIF') || !Array.isArray(record.steps)) return false;
  const trajectories = new Trajectories();
  trajectories.add(record, undefined, 1);
  const trace = traceOfUtterances(trajectories.utterances);
  if (trajectories.elsewhere) markPartial(trace, "A sub-agent's steps, or the rest of the run, are in another file.");
  if (trajectories.skips) markPartial(trace, 'The numbers of the steps show that some are missing.');
  if (record.final_metrics == null) markUnfinished(trace);
  const {
    total_prompt_tokens = null,
    total_completion_tokens = null,
    total_cached_tokens = null,
    total_cost_usd,
  } = objectOf(record.final_metrics);
  trace.usage ??= readUsage({
    prompt_tokens: total_prompt_tokens,
    completion_tokens: total_completion_tokens,
    cached_tokens: total_cached_tokens,
  });
  trace.cost_usd ??= countOf(total_cost_usd);
  const { name, version } = objectOf(record.agent);
  const metadata = known({
    ...objectOf(record.extra),
    session_id: record.session_id,
    agent: name,
    version,
    notes: record.notes,
  });
  sink.trace({ format: 'atif', id: idOf(record.trajectory_id ?? record.session_id), trace, metadata });
  return true;
};
