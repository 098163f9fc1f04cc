# Defaults for every suite in this folder.
target:
  command: [node, agent.mjs]

# Each case runs once for each entry. The agent gets the entry as `config`.
run_matrix:
  - name: naive
  - name: careful

tools:
  search_catalog:
    description: Finds products by name, or by category and price
    parameters:
      type: object
      properties:
        text: { type: string }
        category: { enum: [monitor, laptop, dock, headphones] }
        max_price: { type: number }
      additionalProperties: false
  get_specs:
    description: Gives one product's figures
    parameters:
      type: object
      properties:
        sku: { type: string }
      required: [sku]
  check_stock:
    description: Counts a product's units in one warehouse
    parameters:
      type: object
      properties:
        sku: { type: string }
        warehouse: { type: string }
      required: [sku, warehouse]

# These apply to every case.
checks:
  - allowed_tools: [search_catalog, get_specs, check_stock]
  - valid_args: true
  - no_retry_storm: true
  - numbers_grounded: true
