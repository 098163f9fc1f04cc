import type { StepKind } from '../../trace';

/** The attributes in which one convention records each fact, the preferred one first. */
export interface Convention {
  /** For each attribute that says what a span is, the kind that each of its values means, in lower case. */
  kinds?: Record<string, Record<string, StepKind>>;
  toolName?: string[];
  agentName?: string[];
  callId?: string[];
  input?: string[];
  output?: string[];
  /** Messages, as JSON or flattened into keys such as NAME.0.role. */
  system?: string[];
  prompt?: string[];
  reply?: string[];
  replyCalls?: string[];
  documents?: string[];
  model?: string[];
  responseId?: string[];
  finish?: string[];
  inputTokens?: string[];
  outputTokens?: string[];
  totalTokens?: string[];
  cacheReadTokens?: string[];
  cacheWriteTokens?: string[];
  reasoningTokens?: string[];
  cost?: string[];
  inputCost?: string[];
  outputCost?: string[];
  session?: string[];
  user?: string[];
}

const OPEN_INFERENCE: Convention = {
  kinds: {
    'openinference.span.kind': {
      llm: 'llm',
      tool: 'tool',
      agent: 'agent',
      retriever: 'retrieval',
      guardrail: 'verifier',
      evaluator: 'verifier',
      chain: 'other',
      embedding: 'other',
      reranker: 'other',
      prompt: 'other',
    },
  },
  toolName: ['tool.name'],
  agentName: ['agent.name'],
  callId: ['tool_call.id', 'tool.id'],
  input: ['input.value'],
  output: ['output.value'],
  prompt: ['llm.input_messages'],
  reply: ['llm.output_messages'],
  documents: ['retrieval.documents'],
  model: ['llm.model_name', 'embedding.model_name'],
  finish: ['llm.finish_reason'],
  inputTokens: ['llm.token_count.prompt'],
  outputTokens: ['llm.token_count.completion'],
  totalTokens: ['llm.token_count.total'],
  cacheReadTokens: ['llm.token_count.prompt_details.cache_read'],
  cacheWriteTokens: ['llm.token_count.prompt_details.cache_write'],
  reasoningTokens: ['llm.token_count.completion_details.reasoning'],
  cost: ['llm.cost.total'],
  session: ['session.id'],
  user: ['user.id'],
};

const AI_SDK: Convention = {
  kinds: {
    'ai.operationId': {
      'ai.toolcall': 'tool',
      'ai.generatetext': 'agent',
      'ai.streamtext': 'agent',
      'ai.generateobject': 'agent',
      'ai.streamobject': 'agent',
      'ai.generatetext.dogenerate': 'llm',
      'ai.streamtext.dostream': 'llm',
      'ai.generateobject.dogenerate': 'llm',
      'ai.streamobject.dostream': 'llm',
      'ai.embed.doembed': 'other',
      'ai.embedmany.doembed': 'other',
    },
  },
  toolName: ['ai.toolCall.name'],
  agentName: ['ai.telemetry.functionId'],
  callId: ['ai.toolCall.id'],
  input: ['ai.toolCall.args', 'ai.toolCall.input', 'ai.prompt'],
  output: ['ai.toolCall.result', 'ai.toolCall.output', 'ai.response.text', 'ai.response.object', 'ai.result.text'],
  prompt: ['ai.prompt.messages'],
  replyCalls: ['ai.response.toolCalls', 'ai.result.toolCalls'],
  model: ['ai.response.model', 'ai.model.id'],
  responseId: ['ai.response.id'],
  finish: ['ai.response.finishReason'],
  inputTokens: ['ai.usage.inputTokens', 'ai.usage.promptTokens'],
  outputTokens: ['ai.usage.outputTokens', 'ai.usage.completionTokens'],
  totalTokens: ['ai.usage.totalTokens'],
  cacheReadTokens: ['ai.usage.cachedInputTokens', 'ai.usage.inputTokenDetails.cacheReadTokens'],
  reasoningTokens: ['ai.usage.reasoningTokens', 'ai.usage.outputTokenDetails.reasoningTokens'],
  session: ['ai.telemetry.metadata.sessionId'],
  user: ['ai.telemetry.metadata.userId'],
};

export const LANGSMITH_KINDS: Record<string, StepKind> = {
  llm: 'llm',
  tool: 'tool',
  retriever: 'retrieval',
  chain: 'other',
  embedding: 'other',
  prompt: 'other',
  parser: 'other',
};

const LANGSMITH: Convention = {
  kinds: { 'langsmith.span.kind': LANGSMITH_KINDS },
  session: ['langsmith.metadata.session_id', 'langsmith.metadata.thread_id'],
  user: ['langsmith.metadata.user_id'],
};

export const LANGFUSE_KINDS: Record<string, StepKind> = {
  generation: 'llm',
  tool: 'tool',
  agent: 'agent',
  retriever: 'retrieval',
  guardrail: 'verifier',
  evaluator: 'verifier',
  chain: 'other',
  embedding: 'other',
};

const LANGFUSE: Convention = {
  kinds: { 'langfuse.observation.type': LANGFUSE_KINDS },
  input: ['langfuse.observation.input', 'langfuse.trace.input'],
  output: ['langfuse.observation.output', 'langfuse.trace.output'],
  model: ['langfuse.observation.model.name'],
  session: ['langfuse.session.id'],
  user: ['langfuse.user.id'],
};

const GEN_AI: Convention = {
  kinds: {
    'gen_ai.operation.name': {
      chat: 'llm',
      text_completion: 'llm',
      generate_content: 'llm',
      call_llm: 'llm',
      execute_tool: 'tool',
      invoke_agent: 'agent',
      retrieval: 'retrieval',
      embeddings: 'other',
      create_agent: 'other',
      invoke_workflow: 'other',
      agent_step: 'other',
    },
  },
  toolName: ['gen_ai.tool.name'],
  agentName: ['gen_ai.agent.name'],
  callId: ['gen_ai.tool.call.id'],
  input: ['gen_ai.tool.call.arguments', 'gen_ai.retrieval.query.text'],
  output: ['gen_ai.tool.call.result'],
  system: ['gen_ai.system_instructions'],
  prompt: ['gen_ai.input.messages', 'gen_ai.prompt'],
  reply: ['gen_ai.output.messages', 'gen_ai.completion'],
  documents: ['gen_ai.retrieval.documents'],
  model: ['gen_ai.response.model', 'gen_ai.request.model'],
  responseId: ['gen_ai.response.id'],
  finish: ['gen_ai.response.finish_reasons'],
  inputTokens: ['gen_ai.usage.input_tokens', 'gen_ai.usage.prompt_tokens'],
  outputTokens: ['gen_ai.usage.output_tokens', 'gen_ai.usage.completion_tokens'],
  totalTokens: ['gen_ai.usage.total_tokens'],
  cacheReadTokens: ['gen_ai.usage.cache_read.input_tokens', 'gen_ai.usage.cache_read_input_tokens'],
  cacheWriteTokens: [
    'gen_ai.usage.cache_creation.input_tokens',
    'gen_ai.usage.cache_creation_input_tokens',
    'gen_ai.usage.cache_write_input_tokens',
  ],
  reasoningTokens: ['gen_ai.usage.reasoning.output_tokens', 'gen_ai.usage.reasoning_tokens'],
  cost: ['gen_ai.usage.cost'],
  session: ['gen_ai.conversation.id'],
  user: ['enduser.id'],
};

const OPEN_LLMETRY: Convention = {
  kinds: {
    'traceloop.span.kind': { tool: 'tool', agent: 'agent', workflow: 'other', task: 'other' },
    'llm.request.type': { chat: 'llm', completion: 'llm', embedding: 'other', rerank: 'other' },
  },
  toolName: ['traceloop.entity.name'],
  agentName: ['traceloop.entity.name'],
  input: ['traceloop.entity.input'],
  output: ['traceloop.entity.output'],
  totalTokens: ['llm.usage.total_tokens'],
  session: ['traceloop.association.properties.session_id'],
  user: ['traceloop.association.properties.user_id'],
};

/** What Google's ADK, Pydantic AI and any-agent add to the GenAI conventions. */
const GEN_AI_DIALECTS: Convention = {
  input: ['gcp.vertex.agent.tool_call_args', 'tool_arguments', 'gen_ai.tool.args'],
  output: ['gcp.vertex.agent.tool_response', 'tool_response', 'final_result', 'gen_ai.output'],
  prompt: ['gcp.vertex.agent.llm_request'],
  reply: ['gcp.vertex.agent.llm_response'],
  cost: ['operation.cost'],
  inputCost: ['gen_ai.usage.input_cost'],
  outputCost: ['gen_ai.usage.output_cost'],
  session: ['gcp.vertex.agent.session_id'],
};

/** One span can follow several. The first that states a fact wins. */
export const CONVENTIONS = [OPEN_INFERENCE, AI_SDK, LANGSMITH, LANGFUSE, GEN_AI, OPEN_LLMETRY, GEN_AI_DIALECTS];
