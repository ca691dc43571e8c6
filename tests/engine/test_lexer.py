from arrayapi_cl._codegen.generator import CodeGenerator
from arrayapi_cl._codegen.lexer import split_functions, tokenize
from arrayapi_cl._core.dtypes import float32, float64


def test_a_number_is_one_token():
    assert tokenize("z.s0-1.5e-3*as_T(2e+4)") == (
        "z",
        ".",
        "s0",
        "-",
        "1.5e-3",
        "*",
        "as_T",
        "(",
        "2e+4",
        ")",
    )


def test_only_type_letters_and_double_literals_are_specialised():
    code = "(T)1.5e-3 + 2e+4 + 1.5f + 0x1e5 + 100 + x1e5 + convert_M(ALL(Tx))"
    expected = "(float4)1.5e-3f + 2e+4f + 1.5f + 0x1e5 + 100 + x1e5 + convert_int4(ALL(Tx))"
    assert CodeGenerator(4).specialise(code, float32) == expected
    assert CodeGenerator(1).specialise("(T)1.5", float64) == "(double)1.5"


def test_functions_end_where_their_braces_balance():
    first, second = "T first(T x) {\nif (x) {  // {\n}\nreturn x;\n}", "T second(T x) {\n    return x;\n}"
    assert split_functions(f"// A comment.\n{first}\n\n{second}\n") == {"first": first, "second": second}
