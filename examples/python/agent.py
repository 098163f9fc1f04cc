"""An order desk that needs no model and no package. It reports its own steps beside its answer."""

import json
import re
from pathlib import Path

ORDERS = json.loads((Path(__file__).parent.parent / "order-desk" / "orders.json").read_text(encoding="utf-8"))


async def get_order(id):
    return next((order for order in ORDERS if order["id"] == id), None)


async def answer(request):
    said = [message["content"] for message in request["messages"] if message["role"] == "user"]
    # "It" is the order that was named last.
    ids = re.findall(r"A-\d+", " ".join(said))
    if not ids:
        return {"output": "Which order do you mean?", "steps": []}

    order = await get_order(ids[-1])
    steps = [{"kind": "tool", "name": "get_order", "input": {"id": ids[-1]}, "output": order, "status": "ok"}]
    if order is None:
        output = f"There is no order {ids[-1]}."
    elif re.search(r"cost|total|how much", said[-1], re.IGNORECASE):
        output = f"The {order['item']} came to ${order['total']:.2f}."
    else:
        output = f"The {order['item']} is {order['status']}."
    return {"output": output, "steps": steps}
