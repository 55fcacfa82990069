export interface NodeSettings {
  url: string;
  token: string;
  name: string;
  labels: string;
  isPrivate: boolean;
  maxSlots: number;
  hours: string;
}

export interface NodeState {
  settings: Omit<NodeSettings, 'token'> & { hasToken: boolean };
  status: {
    state: string;
    problem?: string;
    busy: number;
    offer?: { slots: number; cpu: number; memory: number; engineSlots: Record<string, number> };
  };
}

/** Calls the `matinee runner` that serves this page, with the key from the page's address. */
export async function callNode(
  method: 'GET' | 'PUT' | 'DELETE',
  settings?: NodeSettings,
): Promise<NodeState> {
  const response = await fetch('/api/v1/node', {
    method,
    headers: { authorization: `Bearer ${location.hash.slice(1)}` },
    ...(settings && { body: JSON.stringify(settings) }),
  }).catch(() => {
    throw new Error('The runner has stopped. Start it again with: matinee runner --console');
  });
  const body = (await response.json()) as NodeState & { error?: string };
  if (!response.ok) throw new Error(body.error);
  return body;
}
