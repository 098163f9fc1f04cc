const user = (content) => ({ role: 'user', content });
const assistant = (content) => ({ role: 'assistant', content });
const call = (name, input, result) => [
  {
    role: 'assistant',
    tool_calls: [{ id: 'c', type: 'function', function: { name, arguments: JSON.stringify(input) } }],
  },
  { role: 'tool', tool_call_id: 'c', content: result },
];
const ROOM = call('find_room', { city: 'Lisbon' }, 'Harbour House, 140 a night');
const DOWN = call('book_room', { room: 7 }, 'Error: the booking system is down');

/** Production conversations of a hotel agent, each with one thing to notice. */
export const CONVERSATIONS = {
  liked: {
    feedback: 'up',
    messages: [user('Find a room in Lisbon'), ...ROOM, assistant('Harbour House, 140 a night.')],
  },
  plain: { messages: [user('Any hotel by the river?'), ...ROOM, assistant('Harbour House. Anything else?')] },
  looped: {
    metadata: { channel: 'mobile' },
    feedback: { score: 0, comment: 'Nothing was booked' },
    messages: [user('Book room 7 for Friday'), ...DOWN, ...DOWN, ...DOWN, assistant('Booked, at 999 a night.')],
  },
  rephrased: {
    messages: [
      user('Is breakfast included in the rate?'),
      ...ROOM,
      assistant('Check-in is at 3.'),
      user('Is breakfast included?'),
      assistant('It is.'),
    ],
  },
  abandoned: { messages: [user('I need a room'), ...ROOM, assistant('Sure. For which dates?')] },
  handed: {
    messages: [user('I want a refund'), ...call('transfer', {}, 'queued'), assistant('A colleague will help.')],
  },
};

export const TRACES = Object.entries(CONVERSATIONS)
  .map(([id, record]) => `${JSON.stringify({ id, ...record })}\n`)
  .join('');
