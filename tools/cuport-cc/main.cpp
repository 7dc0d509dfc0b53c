#include "translator/driver/Nvcc.h"
#include "translator/driver/Program.h"

int main(int argc, char **argv) { cuport::runProgram("cuport-cc", argc, argv, cuport::runAsNvcc); }
