#include "runtime/diff/command/Commands.h"

int main(int argc, char **argv) { return cuport::diff::runDiffTool(argc, argv); }
