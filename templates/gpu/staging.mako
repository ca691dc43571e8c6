## A loop of the whole work-group over `matrix`, `i` and `j` of a stack, in the memory order of array `name`.
## `index` is that element's offset in the array.
<%def name="for_each_element(name, row_count, column_count)">\
    {
        const bool is_row_major = abs(a.${name}_column) <= abs(a.${name}_row);
        const uint inner = is_row_major ? ${column_count} : ${row_count}, outer = is_row_major ? ${row_count} : ${column_count};
        _Pragma("unroll 4") for (uint element = local_id; element < matrix_count * inner * outer; element += ${group}) {
            const uint line = element / inner, minor = element - line * inner, matrix = line / outer, major = line - matrix * outer;
            const int i = is_row_major ? major : minor, j = is_row_major ? minor : major;
            const long index = (first_matrix + matrix) * a.${name}_matrix + i * a.${name}_row + j * a.${name}_column;
            ${capture(caller.body).strip()}
        }
    }
</%def>
