# Needs Node 22, `npm ci` in this folder, OPENAI_BASE_URL and OPENAI_API_KEY.
name: ai-sdk
target:
  module: { path: agent.mjs }
  capture: proxy # or otlp, which records the spans that tracing.mjs sets up
cases:
  - id: open-orders
    inputs:
      query: Which orders of customer c-17 have not shipped?
    outputs:
      checks:
        - contains: A-1002
        - called: { tool: find_orders, args: { customer: c-17 } }
        - no_retry_storm: true
    metadata:
      traits: [constraint_satisfaction]
      goal: One of the two orders has shipped, so each must be looked up
