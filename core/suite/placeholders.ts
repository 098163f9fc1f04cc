/** What snippets and quick fixes write for the user to replace. */
export const PLACEHOLDERS = {
  query: 'What the user asks',
  followUp: 'What the user asks next',
  input: 'What the agent gets',
  assertion: 'What a good answer does',
  phrase: 'What a good answer says',
  goal: 'Why this case exists',
  meaning: 'What it means',
  tool: 'What it does',
};
