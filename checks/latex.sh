#!/usr/bin/env bash
# Sets the reproduction's tables and figures in an article under pdflatex, and fails on any
# overfull box. Give a folder to keep the articles in it.
# shellcheck source=checks/common.sh
source "$(dirname "$0")/common.sh"
need_packages texlive-latex-base texlive-latex-recommended poppler-utils
keep=$(realpath "${1:-$scratch}")
cd "$scratch"

"$SUDOKU_BENCH" reproduce --trials "${TRIALS:-20}" --out paper >/dev/null
# Labels that mean something to LaTeX, that it lacks, or that are too long for a column.
cat >awkward.toml <<'TOML'
trials = 2
generate = { givens = 36, unique = true, count = 3 }
budget = { evaluations = 20_000 }
solver = [
    { name = "sa", temperature = [0.3, 0.4, 0.5], cooling = [0.9, 0.99, 0.999], patience = [5, 10, 20, 40] },
    { name = "sqa", label = "SA α≤1" },
    { name = "qsa", label = '[x] 50% & $y_1^2$ #~\end{document}' },
    { name = "hgasa", label = "焼きなまし Ærøskøbing Łódź" },
    { name = "cga", label = "WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW" },
]
TOML
"$SUDOKU_BENCH" run awkward.toml --out awkward >/dev/null

# The text of an article: every table of a folder's report between $2 and $3.
tables() {
    for table in "$1"/report/*.tex; do
        printf '%s\n' "$2" "$(sed -n '1s/^% //p' "$table")" "\\input{$table}" "$3"
    done
}

# Its figures at the width of a column, unscaled.
figures() {
    local name
    for figure in "$1"/report/*.svg; do
        name=$(basename "$figure" .svg)
        "$SUDOKU_BENCH" plot "$1" "$name" --width 229.5pt --no-title --out "$1-$name.pdf" >plot.log 2>&1 ||
            { cat plot.log >&2; exit 1; }
        # A line for each font, whose fifth field from the end says whether it is embedded.
        pdffonts "$1-$name.pdf" | awk 'NR > 2 { fonts++; if ($(NF - 4) != "yes") exit 1 } END { if (!fonts) exit 1 }'
        printf '\\begin{figure}[!ht]\\includegraphics{%s}\\caption{%s}\\end{figure}\n' "$1-$name.pdf" "$name"
    done
}

# Compiles standard input as the article $1, with the class options $2.
article() {
    {
        printf '\\documentclass[%s]{article}\n' "$2"
        printf '%s\n' '\usepackage{booktabs,tabularx,amsmath,amssymb,graphicx}' '\extrafloats{100}' '\begin{document}'
        cat
        printf '%s\n' '\end{document}'
    } >"$1.tex"
    pdflatex -interaction=nonstopmode -halt-on-error "$1.tex" >/dev/null || { tail -20 "$1.log"; exit 1; }
    if grep -E 'Overfull|Missing character' "$1.log"; then exit 1; fi
    [[ $keep -ef . ]] || cp "$1.pdf" "$keep"
    echo "ok $1"
}

# Tables for one column, with chosen columns and rows.
"$SUDOKU_BENCH" table paper ranking --column success --column typical_seconds --solver sa --solver cga --out chosen.tex
tables paper '\begin{table*}[t]' '\end{table*}' >paper.body
for table in chosen.tex paper/report/ranking.tex awkward/report/effects.tex; do
    printf '%s\n' '\begin{table}' "$(sed -n '1s/^% //p' "$table")" "\\input{$table}" '\end{table}' >>paper.body
done
figures paper >>paper.body
article two-columns twocolumn <paper.body
if grep 'Float too large' two-columns.log; then exit 1; fi
figures awkward >awkward.body
article awkward-figures twocolumn <awkward.body
# A table must fit whatever line it is given. Outside a float, a long one runs over pages.
for folder in paper awkward; do
    tables "$folder" '\bigskip\raggedright' '\par' | sed 's/^\\caption\(.*\)/\\textbf\1/' >"$folder.body"
    article "$folder-in-a-column" twocolumn <"$folder.body"
    article "$folder-12pt" 12pt <"$folder.body"
done
