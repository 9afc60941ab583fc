// Each checked function through the header in C++, as a port for `fieldproof check --against`.

#include <iostream>
#include <string>

#include "fieldproof.h"

int main() {
    for (std::string line; std::getline(std::cin, line);) {
        char *reply;
        if (fp_eval(line.c_str(), true, &reply) != FP_STATUS_OK) {
            std::cerr << fp_last_error() << '\n';
            return 2;
        }
        std::cout << reply << '\n';
        fp_text_free(reply);
    }
}
