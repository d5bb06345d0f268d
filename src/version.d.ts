/** The package's version, put in by the build. */
declare const LCODE_VERSION: string;
