/* Gives things the default properties of their class, which Tiled keeps in its project file. That
 * is the first *.tiled-project in the map's folder, or else in the nearest folder above it. */
#include "assets/file.h"
#include "tilemap/tiled/reader.h"

#include <stdio.h>
#include <string.h>

#define ENDING ".tiled-project"

typedef struct ProjectClass {
    const char *name;
    const cJSON *members; /* NULL once they have been read, or while they are. */
    const MapProperty *defaults;
} ProjectClass;

typedef struct Project {
    const char *file;
    ProjectClass *classes;
    size_t class_count;
    int depth; /* Of classes that are being read, one for another. */
} Project;

static bool find_in_folder(const Reader *reader, const char *folder, char path[static PATH_SIZE]) {
    Bytes names;
    Error ignored;
    if (!folder_list(reader->assets->folder, folder[0] ? folder : ".", &names, &ignored))
        return false;
    bool found = false;
    for (const char *name = names.data; *name && !found; name += strlen(name) + 1) {
        const char *ending = strrchr(name, '.');
        if (!ending || strcmp(ending, ENDING) != 0) continue;
        found = snprintf(path, PATH_SIZE, "%s%s", folder, name) < PATH_SIZE;
    }
    bytes_free(&names);
    return found;
}

static const char *find_project(Reader *reader) {
    char folder[PATH_SIZE], path[PATH_SIZE];
    snprintf(folder, sizeof folder, "%s", reader->asset->name);
    for (;;) {
        int length = file_folder_length(folder);
        folder[length] = '\0';
        if (find_in_folder(reader, folder, path)) return reader_copy(reader, path);
        if (length == 0) return NULL;
        folder[length - 1] = '\0';
    }
}

static Project *open_project(Reader *reader) {
    if (reader->project) return reader->project;
    Project *project = reader->project = reader_allocate(reader, 1, sizeof *project);
    project->file = find_project(reader);
    if (!project->file) return project;
    const ReaderPlace outer = reader->place;
    size_t count;
    const cJSON *type =
        field_list(reader, reader_parse(reader, project->file), "propertyTypes", &count);
    project->classes = reader_allocate(reader, count, sizeof(ProjectClass));
    for (; type; type = type->next) {
        if (!field_list(reader, type, "members", NULL)) continue;
        project->classes[project->class_count++] = (ProjectClass){
            field_string(reader, type, "name"), .members = field_of(type, "members")};
    }
    reader->place = outer;
    return project;
}

static const MapProperty *class_defaults(Reader *reader, const char *name) {
    if (!name[0]) return NULL;
    Project *project = open_project(reader);
    for (size_t i = 0; i < project->class_count; i++) {
        ProjectClass *known = &project->classes[i];
        if (strcmp(known->name, name) != 0) continue;
        if (!known->members) return known->defaults;
        const cJSON *members = known->members;
        const ReaderPlace outer = reader->place;
        known->members = NULL;
        reader->place.file = project->file;
        reader_enter(reader, "class '%s'", name);
        if (++project->depth > MAP_DEEPEST_GROUP)
            reader_fail(reader, "classes nest deeper than the limit of %d", MAP_DEEPEST_GROUP);
        known->defaults = with_class_defaults(reader, read_chain(reader, members, NULL), "", NULL);
        project->depth--;
        reader->place = outer;
        return known->defaults;
    }
    return NULL;
}

/* Unlike map_property, it also finds one that is unset. */
static const MapProperty *find(const MapProperty *chain, const char *name) {
    while (chain && strcmp(chain->name, name) != 0) chain = chain->next;
    return chain;
}

static MapProperty *append_copy(Reader *reader, const MapProperty ***end,
                                const MapProperty *property) {
    MapProperty *copy = reader_allocate(reader, 1, sizeof *copy);
    *copy = *property;
    copy->next = NULL;
    **end = copy;
    *end = &copy->next;
    return copy;
}

static const MapProperty *merge(Reader *reader, const MapProperty *own, const MapProperty *defaults,
                                const MapProperty *overriding) {
    bool has_class = false;
    for (const MapProperty *property = own; property; property = property->next)
        has_class |= property->kind == PROPERTY_CLASS;
    if (!defaults && !has_class) return own;
    const MapProperty *first = NULL, **end = &first;
    for (; own; own = own->next) {
        MapProperty *copy = append_copy(reader, &end, own);
        if (own->kind != PROPERTY_CLASS) continue;
        const MapProperty *outer = find(overriding, own->name);
        if (!outer) outer = find(defaults, own->name);
        bool inherits = outer && outer->kind == PROPERTY_CLASS;
        copy->members =
            merge(reader, own->members,
                  inherits ? outer->members : class_defaults(reader, own->class_name), NULL);
    }
    if (!overriding) *end = defaults;
    for (; overriding && defaults; defaults = defaults->next) {
        if (!find(overriding, defaults->name)) append_copy(reader, &end, defaults);
    }
    return first;
}

const MapProperty *with_class_defaults(Reader *reader, const MapProperty *own,
                                       const char *class_name, const MapProperty *overriding) {
    return merge(reader, own, class_defaults(reader, class_name), overriding);
}
