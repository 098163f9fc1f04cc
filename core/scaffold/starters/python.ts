export const PYTHON_AGENT = String.raw`"""A starter agent. Casetrace calls answer() once for each turn of a case."""

import re

ORDERS = {
    "1001": {"status": "shipped", "carrier": "DHL"},
    "1002": {"status": "being packed"},
}


def find_order(order_id):
    return ORDERS.get(order_id)


# Replace the body with a call to your own agent. It may be async.
# The request has inputs, messages, config, case and attempt.
# The reply is the answer alone, or {"output": ...} with steps, or with your model's own messages.
# Put your agent's history in the reply's "state", and the next turn's request has it too.
# To see its tool calls without reporting them, add capture: proxy to the suite's target.
def answer(request):
    number = re.search(r"\d{4}", request["messages"][-1]["content"])
    if not number:
        return {"output": "What is your order number?", "steps": []}

    order_id = number.group()
    order = find_order(order_id)
    return {
        "output": f"Order {order_id} is {order['status']}." if order else f"There is no order {order_id}.",
        "steps": [{"kind": "tool", "name": "find_order", "input": {"id": order_id}, "output": order, "status": "ok"}],
    }
`;
