#include "gpu/twin/elf.h"

#include <ar.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "gpu/paths.h"

struct ug_bytes ug_map(const char *path)
{
    struct stat info;
    if (stat(path, &info) != 0 || !S_ISREG(info.st_mode))
        return (struct ug_bytes){0};
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return (struct ug_bytes){0};
    void *start = mmap(NULL, (size_t)info.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    return start == MAP_FAILED ? (struct ug_bytes){0}
                               : (struct ug_bytes){start, (size_t)info.st_size};
}

void ug_unmap(struct ug_bytes file)
{
    if (file.size)
        munmap((void *)file.start, file.size);
}

static void write_bytes(FILE *out, const void *context)
{
    const struct ug_bytes *bytes = context;
    if (bytes->size)
        fwrite(bytes->start, 1, bytes->size, out);
}

bool ug_write_bytes(const char *path, struct ug_bytes bytes, struct ug_error *err)
{
    return ug_file_write(path, write_bytes, &bytes, err);
}

static struct ug_bytes part_of(struct ug_bytes whole, uint64_t offset, uint64_t size)
{
    return size && offset <= whole.size && size <= whole.size - offset
               ? (struct ug_bytes){whole.start + offset, size}
               : (struct ug_bytes){0};
}

/* By copying, since an archive's members are not aligned. Zeros if it lies outside. */
static bool read_at(struct ug_bytes whole, uint64_t offset, void *out, size_t size)
{
    struct ug_bytes part = part_of(whole, offset, size);
    memset(out, 0, size);
    if (part.size)
        memcpy(out, part.start, size);
    return part.size;
}

static const char *string_at(struct ug_bytes table, uint64_t offset)
{
    return offset < table.size && memchr(table.start + offset, 0, table.size - offset)
               ? table.start + offset
               : "";
}

struct layout {
    struct ug_bytes file, table;
    Elf64_Ehdr header;
    size_t count, names; /* of sections, and the one that holds their names */
};

static struct layout layout_of(struct ug_bytes file)
{
    struct layout elf = {file};
    Elf64_Shdr first;
    if (!read_at(file, 0, &elf.header, sizeof elf.header) ||
        memcmp(elf.header.e_ident, ELFMAG "\2\1", SELFMAG + 2) != 0)
        return (struct layout){0};
    if (!elf.header.e_shoff || !read_at(file, elf.header.e_shoff, &first, sizeof first))
        return elf;
    /* Numbers too large for the header stand in the first section's. */
    uint32_t count = elf.header.e_shnum ? elf.header.e_shnum : (uint32_t)first.sh_size;
    elf.table = part_of(file, elf.header.e_shoff, count * sizeof first);
    elf.count = elf.table.size / sizeof first;
    elf.names = elf.header.e_shstrndx == SHN_XINDEX ? first.sh_link : elf.header.e_shstrndx;
    return elf;
}

static Elf64_Shdr section_at(const struct layout *elf, size_t index)
{
    Elf64_Shdr section;
    read_at(elf->table, index * sizeof section, &section, sizeof section);
    return section;
}

static struct ug_bytes contents_of(const struct layout *elf, Elf64_Shdr section)
{
    return part_of(elf->file, section.sh_offset, section.sh_size);
}

static Elf64_Shdr section_named(const struct layout *elf, const char *name)
{
    struct ug_bytes names = contents_of(elf, section_at(elf, elf->names));
    for (size_t k = elf->count; k-- > 0;)
        if (strcmp(string_at(names, section_at(elf, k).sh_name), name) == 0)
            return section_at(elf, k);
    return (Elf64_Shdr){0};
}

int ug_elf_type(struct ug_bytes file)
{
    return layout_of(file).header.e_type;
}

struct ug_bytes ug_elf_section(struct ug_bytes file, const char *name)
{
    struct layout elf = layout_of(file);
    return contents_of(&elf, section_named(&elf, name));
}

const char *ug_elf_soname(struct ug_bytes file)
{
    struct ug_bytes entries = ug_elf_section(file, ".dynamic");
    Elf64_Dyn entry;
    for (size_t at = 0; read_at(entries, at, &entry, sizeof entry); at += sizeof entry)
        if (entry.d_tag == DT_SONAME)
            return string_at(ug_elf_section(file, ".dynstr"), entry.d_un.d_val);
    return NULL;
}

const char *ug_elf_interpreter(struct ug_bytes file)
{
    const char *path = string_at(ug_elf_section(file, ".interp"), 0);
    return *path ? path : NULL;
}

static bool has_role(const struct layout *elf, Elf64_Sym symbol, enum ug_symbol_role role)
{
    int type = ELF64_ST_TYPE(symbol.st_info);
    if (role == UG_SYMBOL_VARIABLE)
        return (type == STT_OBJECT || type == STT_TLS) &&
               section_at(elf, symbol.st_shndx).sh_flags & SHF_WRITE;
    if (role == UG_SYMBOL_SOURCE)
        return type == STT_FILE;
    if (role == UG_SYMBOL_NEEDED)
        return symbol.st_shndx == SHN_UNDEF && ELF64_ST_BIND(symbol.st_info) == STB_GLOBAL;
    return symbol.st_shndx != SHN_UNDEF && ELF64_ST_BIND(symbol.st_info) != STB_LOCAL;
}

struct ug_strings ug_elf_symbols(struct ug_arena *arena, struct ug_bytes file,
                                 enum ug_symbol_role role)
{
    struct layout elf = layout_of(file);
    Elf64_Shdr table = section_named(&elf, role == UG_SYMBOL_EXPORTED ? ".dynsym" : ".symtab");
    struct ug_bytes symbols = contents_of(&elf, table),
                    names = contents_of(&elf, section_at(&elf, table.sh_link));
    struct ug_strings found = {0};
    Elf64_Sym symbol;
    for (size_t at = 0; read_at(symbols, at, &symbol, sizeof symbol); at += sizeof symbol)
        if (has_role(&elf, symbol, role))
            UG_ADD(arena, &found, string_at(names, symbol.st_name));
    return found;
}

/* What follows the old end of the file: the contents, the sections' names, and their table. */
static struct ug_writer new_tail(struct ug_arena *arena, struct layout *elf, const char *name,
                                 struct ug_bytes contents)
{
    struct ug_writer tail = {arena};
    size_t end = elf->file.size, count = elf->count + 1;
    struct ug_bytes names = contents_of(elf, section_at(elf, elf->names));
    Elf64_Shdr *table = UG_NEW(arena, Elf64_Shdr, count);
    memcpy(table, elf->table.start, elf->table.size);
    table[elf->count] = (Elf64_Shdr){.sh_name = names.size,
                                     .sh_type = SHT_PROGBITS,
                                     .sh_flags = elf->header.e_type == ET_REL ? SHF_EXCLUDE : 0,
                                     .sh_offset = end,
                                     .sh_size = contents.size,
                                     .sh_addralign = 1};
    ug_put_bytes(&tail, contents.start, contents.size);
    table[elf->names].sh_offset = end + tail.length;
    table[elf->names].sh_size = names.size + strlen(name) + 1;
    ug_put_bytes(&tail, names.start, names.size);
    ug_put_bytes(&tail, name, strlen(name) + 1);
    while ((end + tail.length) % _Alignof(Elf64_Shdr))
        ug_put_bytes(&tail, "", 1);
    elf->header.e_shoff = end + tail.length;
    elf->header.e_shnum = count < SHN_LORESERVE ? count : 0;
    table[0].sh_size = count < SHN_LORESERVE ? 0 : count;
    ug_put_bytes(&tail, (const char *)table, count * sizeof *table);
    return tail;
}

bool ug_elf_append(struct ug_arena *arena, const char *path, const char *name,
                   struct ug_bytes contents, struct ug_error *err)
{
    struct ug_place place = {path, 0};
    struct ug_bytes old = ug_map(path);
    struct layout elf = layout_of(old);
    bool has_names = contents_of(&elf, section_at(&elf, elf.names)).size;
    struct ug_writer tail =
        has_names ? new_tail(arena, &elf, name, contents) : (struct ug_writer){0};
    ug_unmap(old);
    if (!has_names)
        return ug_fail(err, UG_CAUSE_UNSUPPORTED, place, "this is no 64-bit ELF file");
    int file = open(path, O_WRONLY | O_CLOEXEC);
    /* The header goes last, and until then nothing refers to the tail. */
    bool is_written =
        file >= 0 &&
        pwrite(file, tail.text, tail.length, (off_t)old.size) == (ssize_t)tail.length &&
        pwrite(file, &elf.header, sizeof elf.header, 0) == sizeof elf.header;
    int code = errno;
    if (file >= 0 && !is_written && ftruncate(file, (off_t)old.size) != 0)
        code = errno;
    if (file >= 0)
        close(file);
    return is_written || ug_fail(err, UG_CAUSE_MACHINE, place, "cannot write: %s", strerror(code));
}

static const char *member_name(struct ug_arena *arena, const char *field,
                               struct ug_bytes long_names)
{
    if (*field != '/')
        return ug_strndup(arena, field, strcspn(field, "/"));
    size_t at = strtoul(field + 1, NULL, 10);
    const char *end =
        at < long_names.size ? memmem(long_names.start + at, long_names.size - at, "/\n", 2) : NULL;
    return end ? ug_strndup(arena, long_names.start + at, (size_t)(end - long_names.start) - at)
               : "";
}

static struct ug_bytes read_thin_member(struct ug_arena *arena, const char *archive,
                                        const char *name)
{
    struct ug_error ignored;
    struct ug_bytes bytes = {0};
    const char *path = ug_path_from(arena, ug_folder_of(arena, archive), name);
    bytes.start = ug_file_read(arena, path, SIZE_MAX / 2, &bytes.size, &ignored);
    return bytes;
}

struct ug_members ug_archive_members(struct ug_arena *arena, const char *path, struct ug_bytes file)
{
    struct ug_members members = {0};
    struct ug_bytes long_names = {0};
    bool is_thin = file.size >= SARMAG && memcmp(file.start, "!<thin>\n", SARMAG) == 0;
    if (!is_thin && (file.size < SARMAG || memcmp(file.start, ARMAG, SARMAG) != 0))
        return members;
    struct ar_hdr header;
    for (size_t at = SARMAG; read_at(file, at, &header, sizeof header);) {
        const char *field = ug_strndup(arena, header.ar_name, sizeof header.ar_name);
        size_t size = strtoul(ug_strndup(arena, header.ar_size, sizeof header.ar_size), NULL, 10);
        struct ug_bytes bytes = part_of(file, at += sizeof header, size);
        bool is_table = *field == '/' && !strchr("0123456789", field[1]);
        if (is_table && field[1] == '/')
            long_names = bytes;
        if (is_table || !is_thin)
            at += UG_MIN(size, file.size) + size % 2;
        if (is_table)
            continue;
        const char *name = member_name(arena, field, long_names);
        UG_PUSH(arena, members,
                (struct ug_member){name, is_thin ? read_thin_member(arena, path, name) : bytes});
    }
    return members;
}
