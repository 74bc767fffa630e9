/* Simulated annealing for a 9x9, as an outside program. See anneal.toml.
 *
 * It takes a seed and a temperature as arguments, and the puzzle as one line on standard input.
 * It prints each new best grid as a point of its trace, so the last one is its answer. */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static char grid[82];
static int free_cells[9][9], free_count[9];

static int box_cell(int box, int place) {
    return (box / 3 * 3 + place / 3) * 9 + box % 3 * 3 + place % 3;
}

static void swap(int first, int second) {
    char held = grid[first];
    grid[first] = grid[second];
    grid[second] = held;
}

/* Deals a box's missing digits to its free cells at random. */
static void fill(int box) {
    int given = 0, *cells = free_cells[box];
    for (int place = 0; place < 9; place++) {
        int cell = box_cell(box, place);
        if (grid[cell] == '.') cells[free_count[box]++] = cell;
        else given |= 1 << (grid[cell] - '0');
    }
    for (int digit = 1, dealt = 0; digit <= 9; digit++) {
        if (given >> digit & 1) continue;
        grid[cells[dealt]] = (char)('0' + digit);
        swap(cells[dealt], cells[rand() % (dealt + 1)]);
        dealt++;
    }
}

/* The repeats in the rows and columns. The boxes have none. */
static int fitness(void) {
    int repeats = 0;
    for (int line = 0; line < 9; line++) {
        int row = 0, column = 0;
        for (int place = 0; place < 9; place++) {
            int across = grid[line * 9 + place] - '0', down = grid[place * 9 + line] - '0';
            repeats += (row >> across & 1) + (column >> down & 1);
            row |= 1 << across;
            column |= 1 << down;
        }
    }
    return repeats;
}

static void report(long evaluations) {
    printf("{\"evaluations\": %ld, \"grid\": \"%s\"}\n", evaluations, grid);
    /* At the time limit the program is killed, and what it has not flushed is lost. */
    fflush(stdout);
}

int main(int count, char **arguments) {
    int length = 0;
    if (count != 3 || scanf("%81[.1-9]%n", grid, &length) != 1 || length != 81) {
        fputs("usage: anneal SEED TEMPERATURE < 9x9-puzzle\n", stderr);
        return 2;
    }
    srand((unsigned)atol(arguments[1]));
    double temperature = atof(arguments[2]);
    for (int box = 0; box < 9; box++) fill(box);

    int current = fitness(), best = current;
    long evaluations = 1;
    report(evaluations);
    while (current > 0) {
        int box = rand() % 9, size = free_count[box];
        if (size < 2) continue;
        int place = rand() % size, other = (place + 1 + rand() % (size - 1)) % size;
        swap(free_cells[box][place], free_cells[box][other]);
        int proposed = fitness();
        evaluations++;
        if (rand() / (RAND_MAX + 1.0) < exp((current - proposed) / temperature)) current = proposed;
        else swap(free_cells[box][place], free_cells[box][other]);
        if (current < best) {
            best = current;
            report(evaluations);
        }
    }
    return 0;
}
