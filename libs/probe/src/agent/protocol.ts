/** The global that holds the agent, in the page's own world, for engines that report no events. */
export const agentGlobal = '__matineeAgent';

/** Where the driver's proxy serves the agent and takes its letters, on every origin. */
export const agentPath = '/.matinee-agent.js';

/** The global with `save` and `restore`, for an origin's IndexedDB. */
export const databasesGlobal = 'matineeDatabases';

/** Starts the text of a dialog, before its kind and origin, which WebDriver doesn't tell. */
export const dialogMark = '\u2063matinee';

export interface MarkedDialog {
  kind: 'alert' | 'confirm' | 'prompt';
  message: string;
  defaultText: string;
  origin: string;
}

export type ConsoleLevel = 'debug' | 'log' | 'info' | 'warning' | 'error' | 'exception';

export type AgentMessage =
  | { kind: 'arrived' }
  /** The page has asked whether to leave it, which WebDriver always answers with yes. */
  | { kind: 'beforeunload' }
  /** An element of this frame has been pressed, or has taken the focus. */
  | { kind: 'focused' }
  | { kind: 'console'; entry: { level: ConsoleLevel; text: string; at: number } }
  | { kind: 'chooser'; multiple: boolean }
  | { kind: 'download'; filename: string; dataUrl?: string; failure?: string }
  /** What one of our other scripts gave to its binding. */
  | { kind: 'binding'; name: string; text: string }
  /** The page does what the engine can't follow, so no verdict could be trusted. */
  | { kind: 'lacks'; capability: string; because: string };

/** A message can come twice, by two ways, and out of turn. */
export interface NumberedMessage {
  documentId: string;
  /** From 1. */
  number: number;
  message: AgentMessage;
}

export interface AgentRequest {
  /** A request that is sent again under the same id is not carried out again. */
  id: number;
  args: unknown[];
  /** The document that the driver knows here, and how many of its letters it has. */
  documentId?: string;
  received: number;
  /** The navigation that the document was about to make has come to nothing. */
  stays?: boolean;
}

export interface AgentReply {
  documentId: string;
  url: string;
  /** A `NumberedMessage` on each line. */
  letters: string;
  /** Nothing was run: for this long, the document has been about to go. */
  leavingMs?: number;
  thrown?: string;
  value?: unknown;
}

export interface Agent {
  serve: (
    request: string,
    work: (...args: unknown[]) => unknown,
    done: (reply: string) => void,
  ) => void;
  /** Makes a global function whose calls reach the driver. */
  bind: (name: string) => void;
  postTo: (address: string) => void;
  settleFocus: () => void;
  lendFocus: () => void;
  /** Gives files to the input that asked last. Says why if it can't. */
  choose: (files: never[]) => string | undefined;
}
