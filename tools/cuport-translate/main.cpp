#include "translator/driver/Program.h"
#include "translator/driver/TranslateTool.h"

int main(int argc, char **argv) {
  cuport::runProgram("cuport-translate", argc, argv, cuport::runTranslateTool);
}
