export const BUILT_IN_TRAITS = {
  spec_lookup: 'Retrieves a single fact from its sources',
  numeric_grounding: 'Gets a figure exactly right, or gives none',
  constraint_satisfaction: 'Honours all of several conditions',
  disambiguation: 'Asks what is meant before answering',
  refusal: 'Says no',
  premise_correction: 'Challenges a mistaken assumption',
  anaphora_resolution: 'Follows "it" and "that one" across turns',
  recommendation_fitment: 'Proposes something that suits the need',
};

export const BUILT_IN_DISTRACTORS = {
  numeric_trap: 'Several figures look right, and one fits',
  confusable_product: 'Two items are named almost alike',
  stale_vs_current: "An outdated value sits beside today's",
  lexical_overlap: "The wrong source shares the query's words",
};

export const BUILT_IN_FAILURE_LABELS = {
  retrieval_miss: 'The source that held the answer was not found',
  hallucinated_claim: 'The answer claims what no evidence supports',
  hard_constraint_violation: 'The answer breaks a condition that the user set',
  wrong_tool: 'A wrong tool was called, or the right one was not',
  bad_arguments: 'A tool was called with wrong or invalid arguments',
  ignored_evidence: 'The answer was in the evidence, and went unused',
  retry_storm: 'The same call was made again and again',
};
