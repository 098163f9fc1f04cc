export const STARTER_CASES = `# These apply to every case.
checks:
  - no_retry_storm: true

cases:
  - id: order-status
    inputs:
      query: Where is order 1001?
    outputs:
      checks:
        # Change this word and run the case again, to see what a failure looks like.
        - contains: shipped
        - called: { tool: find_order, args: { id: '1001' } }
        - allowed_tools: [find_order]
      # With a judge, English works too:
      # assertions:
      #   - Says that the order is on its way
    metadata:
      traits: [spec_lookup]
      goal: The status comes from the order system

  - id: unknown-order
    inputs:
      query: Why is order 9999 late?
    outputs:
      checks:
        - contains: no order 9999
    metadata:
      traits: [premise_correction]
      goal: An order that does not exist gets no made-up excuse

  - id: asks-for-the-number
    inputs:
      query: Where is my order?
    outputs:
      checks:
        - contains: order number
        - max_tool_calls: 0
    metadata:
      traits: [disambiguation]
      goal: With no order number, any look-up would be a guess
`;
