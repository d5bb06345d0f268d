/** Tells what is being done. The counts are bytes, where the step has any. */
export type Progress = (step: string, done?: number, total?: number) => void;
