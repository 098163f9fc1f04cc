export interface Provider {
  label: string;
  /** Absent where each user has their own. */
  baseUrl?: string;
  /** What to offer where the user types the address. */
  example?: string;
  key: 'required' | 'optional' | 'none';
}

/** Each speaks OpenAI's Chat Completions at this address. */
export const PROVIDERS: Provider[] = [
  { label: 'OpenAI', baseUrl: 'https://api.openai.com/v1', key: 'required' },
  { label: 'Anthropic', baseUrl: 'https://api.anthropic.com/v1', key: 'required' },
  { label: 'Gemini', baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai', key: 'required' },
  { label: 'OpenRouter', baseUrl: 'https://openrouter.ai/api/v1', key: 'required' },
  { label: 'Azure OpenAI', example: 'https://RESOURCE.openai.azure.com/openai/v1', key: 'required' },
  { label: 'Ollama', baseUrl: 'http://localhost:11434/v1', key: 'none' },
  { label: 'llama.cpp', baseUrl: 'http://localhost:8080/v1', key: 'none' },
  { label: 'Another endpoint', example: 'https://llm.example.com/v1', key: 'optional' },
];
