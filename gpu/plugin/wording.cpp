/* gpu/plugin/wording.cpp: what the text of a line says of the code that gcc has made of it. The
 * flow graph alone does not tell the user's branches from gcc's. */
#include "gpu/plugin/plugin.hpp"

namespace ulp
{

enum { LONGEST_EXPRESSION = 8 }; /* lines */

/* Without indentation; Fortran's in lower case. Empty if it cannot be read. */
static const std::string &text_of_line(const char *file, int line)
{
    static std::map<std::string, std::vector<std::string>> files;
    std::vector<std::string> &lines = files[file];
    if (lines.empty()) {
        FILE *in = fopen(file, "r");
        lines.resize(2);
        for (int letter; in && (letter = getc(in)) != EOF;)
            if (letter == '\n')
                lines.emplace_back();
            else if (!ISSPACE(letter) || !lines.back().empty())
                lines.back() += lang_GNU_Fortran() ? TOLOWER(letter) : letter;
        if (in)
            fclose(in);
    }
    return lines[line > 0 && size_t(line) < lines.size() ? line : 0];
}

static bool has_any_word(const std::string &text, std::vector<std::string> words)
{
    return std::any_of(words.begin(), words.end(), [&](const std::string &word) {
        for (size_t at = 0; (at = text.find(word, at)) != std::string::npos; at++)
            if (!ISALPHA(word[0]) ||
                (!(at && ISIDNUM(text[at - 1])) && !ISIDNUM(text[at + word.size()])))
                return true;
        return false;
    });
}

/* With the lines that it continues. */
static std::string fortran_statement(Place place)
{
    std::string text;
    for (int line = place.line;; line--) {
        const std::string &own = text_of_line(place.file, line);
        const std::string &before = text_of_line(place.file, line - 1);
        text = own.substr(0, own.find('!')) + " " + text;
        if (before.substr(0, before.find('!')).find('&') == std::string::npos &&
            (own.empty() || !strchr("&$+*", own[0])))
            return text;
    }
}

bool only_closes(Place place)
{
    const std::string &text = text_of_line(place.file, place.line);
    if (lang_GNU_Fortran())
        return has_any_word(text.substr(0, 4), {"end"}) || begins(text, "enddo") ||
               begins(text, "endif");
    size_t rest = text.find_first_not_of("{}; \t\r");
    return !text.empty() && (rest == std::string::npos || begins(text.substr(rest), "//") ||
                             begins(text.substr(rest), "/*"));
}

static bool is_for_openmp(const std::string &text)
{
    return begins(text, "!$omp") || (begins(text, "#") && has_any_word(text, {"omp"}));
}

bool starts_select(Place place)
{
    return !only_closes(place) && has_any_word(fortran_statement(place), {"select", "selectcase"});
}

bool may_have_users_branch(Place place)
{
    const std::string &text = text_of_line(place.file, place.line);
    if (is_for_openmp(text) ||
        (is_for_openmp(text_of_line(place.file, place.line - 1)) &&
         symbol_name(current_function_decl).find("._omp_fn") != std::string::npos &&
         has_any_word(text, {"for", "do"})))
        return false;
    if (lang_GNU_Fortran())
        return has_any_word(fortran_statement(place), {"if", "elseif", "do", "while", "where",
                                                       "select", "selectcase", "merge"});
    return has_any_word(text, {"if", "for", "while", "switch", "?", "&&", "||"}) ||
           !(only_closes(place) || has_any_word(text, {"static", "thread_local", "new", "delete"}));
}

bool tests_for_loops_end(Place place)
{
    if (!lang_GNU_Fortran())
        return false;
    std::string text = fortran_statement(place);
    return has_any_word(text, {"do"}) && !has_any_word(text, {"if"});
}

bool has_only_logical_operators(Place place)
{
    const std::string &text = text_of_line(place.file, place.line);
    return has_any_word(text, {"&&", "||"}) && !has_any_word(text, {"?"});
}

bool is_in_negated_group(Place place)
{
    std::string text;
    size_t own_length = text_of_line(place.file, place.line).size();
    for (int line = place.line - LONGEST_EXPRESSION; line <= place.line; line++)
        text += text_of_line(place.file, line);
    for (size_t at = 0; (at = text.find("!(", at)) != std::string::npos; at++) {
        size_t end = at + 2;
        for (int depth = 1; depth && end < text.size(); end++)
            depth += (text[end] == '(') - (text[end] == ')');
        if (end + own_length > text.size() && has_any_word(text.substr(at, end - at), {"&&", "||"}))
            return true;
    }
    return false;
}

Place place_of_question_mark(Place place)
{
    const std::string &text = text_of_line(place.file, place.line);
    if (!begins(text, ": ") || text.find(" : ") != std::string::npos)
        return place;
    for (int line = place.line - 1; line >= place.line - LONGEST_EXPRESSION; line--)
        if (has_any_word(text_of_line(place.file, line), {"?"}))
            return {place.file, line};
    return place;
}

} // namespace ulp
