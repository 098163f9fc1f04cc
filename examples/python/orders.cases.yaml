name: python
target:
  python: { path: agent.py, function: answer }
checks:
  - allowed_tools: [get_order]
cases:
  - id: status
    inputs:
      query: Where is order A-1002?
    outputs:
      checks:
        - contains: packing
        - called: { tool: get_order, args: { id: A-1002 } }
    metadata:
      traits: [spec_lookup]
      goal: The status comes from the order that was named

  - id: follow-up
    inputs:
      turns:
        - Where is order A-1001?
        - How much did it cost?
    outputs:
      checks:
        - contains: $42.50
    metadata:
      traits: [anaphora_resolution]
      goal: The second question names no order

  - id: no-order-named
    inputs:
      query: Has my order shipped?
    outputs:
      checks:
        - contains: Which order
        - max_tool_calls: 0
    metadata:
      traits: [disambiguation]
      goal: With no order named, the agent asks and looks nothing up
