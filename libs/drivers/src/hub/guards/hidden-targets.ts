interface Target {
  targetId?: string;
}

interface Message {
  method?: string;
  sessionId?: string;
  params?: Target & { sessionId?: string; targetInfo?: Target };
  result?: { targetInfos?: Target[] };
}

/** Keeps one CDP connection from seeing or using the driver's own tabs, which it may be attached to automatically. */
export class HiddenTargets {
  private readonly sessions = new Set<unknown>();

  constructor(private readonly ids: string[]) {}

  ownsSession(sessionId: unknown): boolean {
    return this.sessions.has(sessionId);
  }

  /** Gives a browser's message as the client may see it, if at all. */
  filter(data: Buffer): Buffer | string | undefined {
    if (!this.ids.some((id) => data.includes(id))) return data;
    const message = JSON.parse(data.toString()) as Message;
    const { method, params, result } = message;
    if (method?.startsWith('Target.') && this.isHidden(params?.targetInfo ?? params)) {
      if (params?.sessionId !== undefined) this.sessions.add(params.sessionId);
      return undefined;
    }
    if (!result?.targetInfos) return data;
    result.targetInfos = result.targetInfos.filter((target) => !this.isHidden(target));
    return JSON.stringify(message);
  }

  private isHidden(target?: Target): boolean {
    return this.ids.includes(target?.targetId ?? '');
  }
}
