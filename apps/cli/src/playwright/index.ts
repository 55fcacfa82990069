export { checkScreen } from './check-screen.ts';
export { MatineeReporter as default } from './reporter.ts';
